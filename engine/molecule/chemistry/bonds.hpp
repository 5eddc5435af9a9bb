#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "data/cell.hpp"
#include "data/topology.hpp"

namespace corpuscle::molecule {

/// Bonds between atoms that are nearer than their covalent radii and 0.45 Å, also across a periodic
/// cell. Free ions, noble gases, unknown elements and different alternate locations get none.
std::vector<Bond> bonds_by_distance(const Topology& topology, std::span<const vec3> positions,
                                    const std::optional<Cell>& cell,
                                    std::span<const uint32_t> among);
/// The bonds between some of `count` atoms, by their places in `rows`.
std::vector<Bond> bonds_among(std::span<const Bond> bonds, size_t count,
                              std::span<const uint32_t> rows);

/// Each atom's bonded neighbours.
class BondGraph {
 public:
  static constexpr size_t largest_ring = 20;

  BondGraph(size_t atoms, const std::vector<Bond>& bonds);
  explicit BondGraph(const Topology& topology) : BondGraph(topology.count, topology.bonds()) {}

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
  std::vector<uint32_t> neighbours_;  ///< rising for each atom, if the bonds are sorted
};

}  // namespace corpuscle::molecule
