// The layers that a source gets when nobody has chosen any.
#pragma once

#include "scene/scene.hpp"

namespace corpuscle::scene {

/// Such as a surface on a biomolecule, with sticks for what is bound to it, or spheres for a fluid.
/// `frame` is the first of the source at that place.
Edits suitable_layers(const Frame& frame, size_t source);
/// Makes opaque surfaces translucent, since a map or a cartoon lies within them.
Edits make_surfaces_translucent(const Scene& scene);

}  // namespace corpuscle::scene
