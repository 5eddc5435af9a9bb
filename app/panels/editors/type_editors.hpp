// Controls for parameters that may differ by type, or by pair of types.
#pragma once

#include "app/panels/editors/parameter_editor.hpp"

namespace corpuscle::app {

/// A square button in a type's colour. Users count types from `first`.
bool type_swatch(int type, bool is_chosen, int first = 0);
std::optional<Value> edit_per_type(PanelContext& context, const Subject& subject,
                                   const Parameter& parameter);
std::optional<Value> edit_matrix(PanelContext& context, const Subject& subject,
                                 const Parameter& parameter);

}  // namespace corpuscle::app
