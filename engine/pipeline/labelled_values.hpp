// Lists such as C=#404040,N=#4878e8, which give some types values of their own.
#pragma once

#include <map>

#include "base/parameter.hpp"
#include "data/frame.hpp"

namespace corpuscle::pipeline {

using LabelledValues = std::map<std::string, Value, std::less<>>;

/// Of the list `name`, with each value as `control` takes it. Throws if one is not.
LabelledValues labelled_values(const Settings& settings, std::string_view name, Control control);
/// That list, with a label's value replaced.
Value with_labelled_value(const Settings& settings, std::string_view name, const std::string& label,
                          const std::string& value);

/// Each particle's type, as text.
TextColumn type_labels(const Frame& frame);
/// The frame's radii, but those given for a particle's type, or else for its element.
std::vector<float> radii_by_type(const Frame& frame, const LabelledValues& radii);

}  // namespace corpuscle::pipeline
