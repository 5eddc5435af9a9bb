#pragma once

#include <functional>
#include <span>
#include <vector>

#include "data/topology.hpp"

namespace corpuscle::molecule {

/// Each atom's bonded neighbours.
class BondGraph {
 public:
  static constexpr size_t largest_ring = 20;

  explicit BondGraph(const Topology& topology);

  std::span<const uint32_t> neighbours(uint32_t atom) const {
    return std::span(neighbours_).subspan(starts_[atom], starts_[atom + 1] - starts_[atom]);
  }

  /// Visits each ring of up to `most` atoms once, in the order of its bonds. A ring has no bond
  /// across it, so indole has two. Throws if the bonds are too dense to be searched, as a metal's
  /// are.
  void for_each_ring(size_t most,
                     const std::function<void(std::span<const uint32_t>)>& visit) const;

 private:
  std::vector<bool> atoms_on_cycles() const;

  std::vector<size_t> starts_;
  std::vector<uint32_t> neighbours_;  ///< in rising order for each atom
};

}  // namespace corpuscle::molecule
