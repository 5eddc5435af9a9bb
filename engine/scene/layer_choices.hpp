// Layers as users name them. A kind may be offered under several titles, each with its settings.
#pragma once

#include "scene/scene.hpp"

namespace corpuscle::scene {

struct LayerChoice {
  std::string name;
  std::string title;
  std::string help;
  const pipeline::LayerKind* kind;
  std::vector<Assignment> values;
};

std::span<const LayerChoice> layer_choices();
/// By its name or its title, in any case, and with spaces, hyphens or underscores. Throws if there
/// is none.
const LayerChoice& layer_choice(std::string_view words);
/// The layer's own name, or else the title of the choice that it is.
std::string title_of(const LayerItem& layer);
/// Those that are of most use for a source, the best first.
std::vector<const LayerChoice*> suitable_choices(const pipeline::Source& source);

}  // namespace corpuscle::scene
