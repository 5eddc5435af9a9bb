// Molecular dynamics the slow and obvious way, over all pairs in double, to judge the fast one by.
#pragma once

#include "md/system.hpp"

namespace corpuscle::app {

/// An atom's force, with half of the energy and the virial of its pairs and bonds.
struct PlainAtom {
  dvec3 force{0};
  double energy = 0;
  double virial = 0;
};

PlainAtom plain_atom(std::span<const md::AtomState> atoms, std::span<const TypedBond> bonds,
                     const md::Params& params, size_t atom);

}  // namespace corpuscle::app
