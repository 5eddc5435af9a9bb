#pragma once

#include "scene/scene.hpp"

namespace corpuscle::scene {

/// The atoms of the ligand residue that has the most heavy atoms. Empty if there is no ligand.
std::vector<uint32_t> largest_ligand(const Frame& frame);

/// Hides a source's layers, and makes a figure of a ligand with the residues about it, their
/// hydrogen bonds and labels, and the pocket's surface. `ligand` is a selection, or auto for the
/// largest. Throws if it touches no protein or nucleic acid.
Edits show_binding_site(const Scene& scene, size_t source, const Frame& frame,
                        const std::string& ligand);

}  // namespace corpuscle::scene
