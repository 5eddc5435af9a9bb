#pragma once

#include <span>
#include <vector>

#include "data/frame.hpp"
#include "data/geometry.hpp"

namespace corpuscle::molecule {

struct HydrogenBond {
  uint32_t donor;
  uint32_t hydrogen;  ///< the donor itself, where the structure lacks its hydrogens
  uint32_t acceptor;
  vec3 span;  ///< from `hydrogen` to the acceptor's periodic image
};

/// What a topology says of an atom's part in hydrogen bonds.
struct PolarAtom {
  uint32_t heavy[2]{};      ///< The first two heavy atoms that it bonds to.
  uint8_t heavy_count = 0;  ///< of those two
  bool is_oxygen = false;
  bool accepts = false;
  bool lacks_hydrogen = false;  ///< Whether it would give one that the structure does not have.
};

/// The nitrogens and oxygens that can give or take a hydrogen bond.
struct PolarSites {
  std::vector<PolarAtom> atoms;  ///< for every atom
  std::vector<Bond> donors;      ///< each with one of its hydrogens, or with itself

  explicit PolarSites(const Topology& topology);
};

/// Finds hydrogen bonds among the nitrogens and oxygens of a selection, also across a periodic
/// cell.
class HydrogenBondFinder {
 public:
  virtual ~HydrogenBondFinder() = default;

  /// Gives whether any donor's hydrogens are missing, and so are placed from the atoms that it
  /// bonds to. With `others`, a bond has one end among those, and one among the chosen.
  virtual bool choose(const Frame& frame, const Array<uint32_t>& chosen,
                      const std::optional<Array<uint32_t>>& others = {}) = 0;
  /// `degrees` is the least angle from the donor through its hydrogen to the acceptor. The result
  /// is in the back end's memory until the next call.
  virtual std::span<const HydrogenBond> find(const Frame& frame, float distance, float degrees) = 0;
  /// Writes two balls and a stick for each bond last found, into the back end's memory. A stick
  /// starts at the donor unless its hydrogen is chosen too.
  virtual void draw(float radius, Rgba colour, Ball* balls, Bond* sticks) = 0;
};

}  // namespace corpuscle::molecule
