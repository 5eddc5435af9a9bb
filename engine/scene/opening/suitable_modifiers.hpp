// The modifiers that a source gets when nobody has chosen any.
#pragma once

#include "scene/scene.hpp"

namespace corpuscle::scene {

/// Centres a protein or nucleic acid that the cell splits in the first frame, and keeps whole one
/// that it could split later. There are none for a source that is made whole already.
Edits suitable_modifiers(const Scene& scene, size_t source);
/// The selection that holds a stored macromolecule still. It is empty if there is none.
std::string suitable_alignment(const pipeline::Source& source);

}  // namespace corpuscle::scene
