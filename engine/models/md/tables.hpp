// What the host works out for the steps.
#pragma once

#include "md/forces.hpp"
#include "md/system.hpp"

namespace corpuscle::md {

std::vector<PairLaw> pair_params(const Params& params);
/// No more than a few for each atom.
ivec3 bin_counts_for(const Params& params, size_t atoms);

/// The bonds of each rank.
struct BondTable {
  std::vector<uint32_t> starts;
  std::vector<BondEnd> ends;

  BondTable(size_t atoms, std::span<const TypedBond> bonds);
};

/// The sets of two or more atoms that bonds join. If told, it changes images to make each whole.
std::vector<std::vector<uint32_t>> find_molecules(std::span<AtomState> atoms,
                                                  std::span<const TypedBond> bonds,
                                                  bool makes_whole);

}  // namespace corpuscle::md
