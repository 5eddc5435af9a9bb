#pragma once

#include <span>
#include <vector>

#include "data/frame.hpp"
#include "molecule/chemistry/multiple_bonds.hpp"

namespace corpuscle::molecule {

/// When two atoms are near enough for a covalent bond. Lengths are in ångströms.
struct CovalentRule {
  static constexpr float tolerance = 0.45F;
  static constexpr float shortest = 0.4F;
  /// More atoms than this within reach of one are piled up, and searching on would be quadratic.
  static constexpr int most_neighbours = 200;

  /// Each atom's covalent radius, or 0 for one that makes no bond.
  const float* radii;
  /// Each atom's alternative location, or 0 for one that is in all. It is null if all are.
  const uint32_t* altlocs;

  /// The larger atom of a pair finds it, so the many hydrogens need not look far.
  CORPUSCLE_HD float squared_reach(uint32_t atom) const {
    return (2 * radii[atom] + tolerance) * (2 * radii[atom] + tolerance);
  }

  /// Calls `add` if the atom finds a bond to the other. Gives whether to stop searching, by `seen`.
  template <class Add>
  CORPUSCLE_HD bool meet(uint32_t atom, uint32_t other, float squared, int& seen, Add add) const {
    const float longest = radii[atom] + radii[other] + tolerance;
    if (radii[other] == 0 || squared >= longest * longest) return false;
    const bool is_larger =
        radii[atom] > radii[other] || (radii[atom] == radii[other] && atom > other);
    const bool coexist = altlocs == nullptr || altlocs[atom] == 0 || altlocs[other] == 0 ||
                         altlocs[atom] == altlocs[other];
    if (is_larger && coexist && squared > shortest * shortest) add();
    return ++seen > most_neighbours;
  }
};

/// The arrays of a CovalentRule.
std::vector<float> bonding_radii(const Topology& topology);
std::vector<uint32_t> altloc_numbers(const Topology& topology);
/// 1 for each hydrogen of a water. Rigid models list the distance between two of them as a bond.
std::vector<uint8_t> water_hydrogens(const Topology& topology);

/// The bonds to draw among chosen atoms, each by its atoms' places among those. They are in the
/// back end's memory until the next call.
class BondFinder {
 public:
  virtual ~BondFinder() = default;

  /// The bonds that the frame's topology lists.
  virtual std::span<const Bond> listed(const Frame& frame, const Array<uint32_t>& chosen) = 0;
  virtual std::span<const Bond> by_distance(const Frame& frame, const Array<uint32_t>& chosen) = 0;

  /// Places the thin sticks of `bonds` multiple bonds, and gives the number of sticks.
  virtual size_t place_thin_sticks(size_t bonds, const ThinStickSearch& search) = 0;
  /// Writes two balls and a link for each thin stick. `first` is the number of the first ball.
  virtual void write_thin_sticks(Ball* balls, Bond* links, uint32_t first) = 0;
};

}  // namespace corpuscle::molecule
