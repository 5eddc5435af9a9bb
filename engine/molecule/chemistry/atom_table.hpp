#pragma once

#include <memory>
#include <vector>

#include "data/frame.hpp"

namespace corpuscle::molecule {

/// What a file says about its atoms. Each column is either absent or complete.
struct AtomTable {
  size_t count = 0;
  TextColumns texts;  ///< an entry of "element" may be blank
  NumberColumns numbers;
  std::vector<int32_t> resid;
  std::vector<Bond> bonds;
  bool guesses_elements = true;  ///< false where names are only labels of types
  dvec3 cell_angles{90};
  /// Counted from 0 in the order of their first atoms. If absent, residues are consecutive runs.
  std::vector<uint32_t> residue;
  /// Atoms that start a residue even if its name and number are those before, in rising order.
  std::vector<uint32_t> residue_starts;
  Metadata metadata;
  std::string lammps_units;
  BondOrders bond_orders;
};

/// Completes a table with residues, elements, masses and radii. With `coordinates`, the bonds found
/// by distance in that frame add to the table's. Without, the table's bonds are all there are.
std::shared_ptr<const Topology> make_topology(AtomTable table, const Frame* coordinates = nullptr);

/// The table of some of a topology's atoms, in the order of `rows`, with the bonds among them.
AtomTable table_of_rows(const Topology& topology, std::span<const uint32_t> rows);

}  // namespace corpuscle::molecule
