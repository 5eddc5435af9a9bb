// Controls for the lists that give types their own colours and radii.
#pragma once

#include "app/panels/controls.hpp"

namespace corpuscle::app {

struct Subject;

/// A swatch for each label that the layer shows.
std::optional<Value> edit_colours(PanelContext& context, const Subject& subject);

/// A number for each element, or for each type where elements are not known.
class RadiiEditor {
 public:
  std::optional<Value> edit(PanelContext& context, const Subject& subject);

 private:
  std::weak_ptr<const Topology> topology_;
  /// Each type, with its first particle's radius.
  std::vector<std::pair<std::string, float>> kinds_;
};

}  // namespace corpuscle::app
