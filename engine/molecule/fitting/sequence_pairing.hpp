#pragma once

#include "data/topology.hpp"

namespace corpuscle::molecule {

/// Aligns the residues of two lists of atoms (Needleman and Wunsch 1970, with free ends), and keeps
/// of each list the atoms whose names occur on both sides of an aligned pair, in the same order.
void pair_by_sequence(const Topology& first, std::vector<uint32_t>& first_atoms,
                      const Topology& second, std::vector<uint32_t>& second_atoms);

}  // namespace corpuscle::molecule
