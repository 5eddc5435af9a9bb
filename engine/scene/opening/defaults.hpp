// The layers and modifiers that a source gets when nobody has chosen any.
#pragma once

#include "scene/scene.hpp"

namespace corpuscle::scene {

/// Such as a cartoon of a biomolecule, with sticks for what is bound to it, or spheres for a fluid.
/// `frame` is the first of the source at that place.
Edits suitable_layers(const Frame& frame, size_t source);
/// Lays a molecule on its principal axes, with its largest ligand in front, and shows a membrane
/// from the side. There are none for other sources.
Edits suitable_camera(const Scene& scene, size_t source);
/// Centres lipids that form no flat membrane and surround no macromolecule, in a periodic cell.
Edits centre_vesicle(const Scene& scene, size_t source);
/// Makes opaque surfaces translucent, since a map or a cartoon lies within them. For a map,
/// cartoons are made so too.
Edits make_surfaces_translucent(const Scene& scene, bool is_for_map = true);

/// Centres a protein or nucleic acid that the cell splits in the first frame, and keeps whole one
/// that it could split later. There are none for a source that is made whole already.
Edits suitable_modifiers(const Scene& scene, size_t source);
/// The selection that holds a stored macromolecule still. It is empty if there is none.
std::string suitable_alignment(const pipeline::Source& source);

}  // namespace corpuscle::scene
