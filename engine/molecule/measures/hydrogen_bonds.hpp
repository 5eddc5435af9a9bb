#pragma once

#include <array>

#include "data/frame.hpp"

namespace corpuscle::molecule {

struct HydrogenBond {
  uint32_t donor;
  uint32_t hydrogen;  ///< the donor itself, where the structure lacks its hydrogens
  uint32_t acceptor;
  vec3 span;  ///< from `hydrogen` to the acceptor's nearest periodic image
};

/// Finds them among the nitrogens and oxygens of a selection, also across a periodic cell.
class HydrogenBondFinder {
 public:
  HydrogenBondFinder(const Topology& topology, std::span<const uint32_t> chosen);

  /// Whether any donor's hydrogens are missing, and so are placed from the atoms that it bonds to.
  bool places_hydrogens() const { return places_hydrogens_; }
  /// `degrees` is the least angle from the donor through its hydrogen to the acceptor.
  std::vector<HydrogenBond> find(const Frame& frame, float distance, float degrees) const;

 private:
  /// The first two heavy atoms that an atom bonds to, and how many there are in all.
  struct Neighbours {
    std::array<uint32_t, 2> heavy{};
    uint32_t heavy_count = 0;
    uint32_t hydrogen_count = 0;
  };
  class Geometry;

  std::vector<Bond> donors_;  ///< each with one of its hydrogens, or with itself
  std::vector<uint32_t> acceptors_;
  std::vector<Neighbours> neighbours_;
  bool places_hydrogens_ = false;
};

}  // namespace corpuscle::molecule
