#pragma once

#include <vector>

#include "data/frame.hpp"

namespace corpuscle::molecule {

/// An atom in a spanning tree of its molecule. A tour of all the trees enters and leaves each atom
/// once, so a running sum along it gives sums over paths and over molecules.
struct ForestNode {
  uint32_t parent;  ///< a root is its own
  uint32_t root;
  uint32_t enter;
  uint32_t leave;
};

/// Molecules hang together by their bonds, by their residues, and for beads by their chains. The
/// atoms of one that bonds to its own periodic image, as a crystal does, stand alone.
std::vector<ForestNode> molecule_forest(const Frame& frame);

}  // namespace corpuscle::molecule
