// Crystallographic symmetry, from gemmi's tables.
#pragma once

#include <glm/mat3x3.hpp>

#include <optional>
#include <string>
#include <vector>

#include "data/cell.hpp"
#include "data/frame.hpp"
#include "data/grid.hpp"

namespace corpuscle::io {

/// An operator of a space group, which acts on fractional coordinates.
struct SymmetryOperator {
  glm::dmat3 rotation;
  dvec3 translation;

  dvec3 operator()(dvec3 fractions) const { return rotation * fractions + translation; }
};

/// A space group's operators, with the identity first, or none for an unknown symbol. The cell
/// tells a rhombohedral setting from a hexagonal one.
std::vector<SymmetryOperator> symmetry_operators(const std::string& symbol, const Cell& cell);

/// A map of a part of a crystal, grown to take in the unit cell. `start` is the place of its first
/// voxel among the cell's `divisions`. It is empty if the map already covers a cell, if CCP4's
/// number is of no group with symmetry, or if the map holds less than an asymmetric unit.
std::optional<Grid> filled_by_symmetry(const Grid& map, int ccp4_number, dvec3 start,
                                       dvec3 divisions);

/// The copies of a crystal's asymmetric unit by its space group. Each copy's segname is its
/// symmetry code, such as 2_655: the operator counted from 1, and 5 plus its shift along a, b and
/// c.
class CrystalMates {
 public:
  /// "cell" fills the unit cell, and "mates" adds the copies that touch the deposited atoms.
  static constexpr std::string_view kinds = "cell mates";
  static constexpr float contact_distance = 5;

  /// Throws, naming `path`, if the frame has no cell or a space group that is not known.
  CrystalMates(const Frame& first, std::string_view kind, const std::string& path);

  /// Builds the copies for a frame that has the atoms of the first.
  Frame build(const Frame& frame) const;

 private:
  void add(size_t number, SymmetryOperator each, dvec3 shift);
  void name_atoms(const Topology& unit);

  std::string path_;
  Cell cell_;
  bool fills_cell_;
  std::vector<SymmetryOperator> copies_;
  std::vector<std::string> codes_;
  std::vector<uint32_t> rows_;
  std::shared_ptr<const Topology> topology_;
};

}  // namespace corpuscle::io
