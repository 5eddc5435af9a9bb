#pragma once

#include <string>

#include "molecule/chemistry/backbone.hpp"

namespace corpuscle::molecule {

/// DSSP's H, G and I are helix, and its E and B are strand.
enum class Structure : uint8_t { coil, helix, strand };

constexpr Structure structure_of(char letter) {
  return letter == 'E' || letter == 'B'   ? Structure::strand
         : letter == 'T' || letter == 'C' ? Structure::coil
                                          : Structure::helix;
}

/// H, G, I, E, B, T or C for each monomer, by the hydrogen bonds of the backbone (Kabsch and Sander
/// 1983).
std::string dssp_letters(std::span<const Monomer> monomers, std::span<const vec3> positions);
std::vector<Structure> secondary_structure(std::span<const Monomer> monomers,
                                           std::span<const vec3> positions);

}  // namespace corpuscle::molecule
