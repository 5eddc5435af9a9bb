#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <mutex>
#include <vector>

#include "base/vector.hpp"
#include "data/columns.hpp"

namespace corpuscle {

/// The most particles in a frame. Indices are 32 bits wide, with room for periodic images.
constexpr size_t max_particles = 500'000'000;

/// Two particle indices, the lower first.
struct Bond {
  uint32_t first;
  uint32_t second;
  auto operator<=>(const Bond&) const = default;
};

enum class BondOrder : uint8_t { single, twofold, threefold, aromatic };

/// The bonds that a file states to be more than single.
struct BondOrders {
  std::map<Bond, BondOrder> by_atoms;
  /// By the name of a residue, and those of two of its atoms in alphabetical order.
  std::map<std::array<std::string, 3>, BondOrder> by_names;

  void state(Bond bond, BondOrder order) {
    if (order == BondOrder::single) return;
    by_atoms[{std::min(bond.first, bond.second), std::max(bond.first, bond.second)}] = order;
  }
  bool empty() const { return by_atoms.empty() && by_names.empty(); }
  bool operator==(const BondOrders&) const = default;
};

/// What a file states about all its particles, under the keys that extended XYZ has for it.
using Metadata = std::map<std::string, std::string, std::less<>>;
/// The Hermann-Mauguin symbol of a crystal, such as "P 21 21 21".
constexpr const char* space_group_key = "spacegroup";

/// What the particles are, as opposed to where. It is immutable once shared, and made by
/// make_topology() in molecule/, after which every vector and column has `count` entries.
class Topology {
 public:
  size_t count = 0;
  /// Always name, type, element, resname, chain, segname, altloc and insertion.
  TextColumns texts;
  /// Always mass and radius.
  NumberColumns numbers;
  std::vector<uint8_t> atomic_number;  ///< 0 where unknown
  std::vector<int32_t> resid;          ///< as the file numbers residues
  std::vector<uint32_t> residue;       ///< counted from 0; the atoms of one may lie apart
  uint32_t highest_residue = 0;        ///< The largest of `residue`, if the last atom lacks it.
  dvec3 cell_angles{90};               ///< for a trajectory that has only the lengths
  Metadata metadata;
  /// LAMMPS's unit style, if the file states one. Its trajectories are in the same units.
  std::string lammps_units;
  BondOrders bond_orders;
  /// Runs at most once, and only if bonds are wanted, since it may search by distance.
  std::function<std::vector<Bond>(const Topology&)> find_bonds;

  const TextColumn& labels(std::string_view name) const { return texts.find(name)->second; }
  size_t residue_count() const {
    return count == 0 ? 0 : std::max(residue.back(), highest_residue) + 1;
  }
  /// All bonds, sorted and without repeats.
  const std::vector<Bond>& bonds() const;
  /// The order of one of bonds().
  BondOrder order_of(Bond bond) const;
  /// For each particle, its set of bonded particles, counted from 0.
  std::vector<uint32_t> fragments() const;

 private:
  mutable std::mutex bonds_mutex_;
  mutable bool bonds_found_ = false;
  mutable std::vector<Bond> bonds_;
};

}  // namespace corpuscle
