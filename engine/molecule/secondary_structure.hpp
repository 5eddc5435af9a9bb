#pragma once

#include "molecule/backbone.hpp"

namespace corpuscle {

/// DSSP's H, G and I are helix, and its E and B are strand.
enum class Structure : uint8_t { coil, helix, strand };

/// For each monomer, by the hydrogen bonds of the backbone (Kabsch and Sander 1983).
std::vector<Structure> secondary_structure(std::span<const Monomer> monomers,
                                           std::span<const vec3> positions);

}  // namespace corpuscle
