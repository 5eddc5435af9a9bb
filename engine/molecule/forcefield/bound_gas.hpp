#pragma once

#include <vector>

#include "data/topology.hpp"

namespace corpuscle::molecule {

/// The atoms of each molecule that has just these elements, such as bound xenon or O2. A molecule
/// of several atoms is a residue, so one that bonds to a heme counts. Where residues have no names,
/// it is what bonds join.
std::vector<std::vector<uint32_t>> molecules_of_formula(const Topology& topology,
                                                        std::vector<uint8_t> atomic_numbers);

}  // namespace corpuscle::molecule
