// What the host works out for the steps.
#pragma once

#include "md/forces.hpp"
#include "md/system.hpp"

namespace corpuscle::md {

std::vector<PairLaw> pair_params(const Params& params);
/// The number of bins along each axis. There are at most two bins for each atom.
ivec3 bin_counts_for(const Params& params, size_t atoms);

/// The bonds of each rank.
struct BondTable {
  std::vector<uint32_t> starts;
  std::vector<BondEnd> ends;

  BondTable(size_t atoms, std::span<const TypedBond> bonds);
};

/// The sets of two or more atoms that bonds join. With `makes_whole`, it changes the atoms'
/// periodic images so that no molecule is split.
std::vector<std::vector<uint32_t>> find_molecules(std::span<AtomState> atoms,
                                                  std::span<const TypedBond> bonds,
                                                  bool makes_whole);

}  // namespace corpuscle::md
