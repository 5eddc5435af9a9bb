// Crystallographic symmetry, from gemmi's tables.
#pragma once

#include <glm/mat3x3.hpp>

#include <optional>
#include <string>
#include <vector>

#include "data/cell.hpp"
#include "data/grid.hpp"

namespace corpuscle::io {

/// An operator of a space group, which acts on fractional coordinates.
struct SymmetryOperator {
  glm::dmat3 rotation;
  dvec3 translation;

  dvec3 operator()(dvec3 fractions) const { return rotation * fractions + translation; }
};

/// With the identity first. It is empty for an unknown symbol. The cell tells a rhombohedral
/// setting from a hexagonal one.
std::vector<SymmetryOperator> symmetry_operators(const std::string& symbol, const Cell& cell);

/// A map of a part of a crystal, grown to take in the unit cell. `start` is the place of its first
/// voxel among the cell's `divisions`. It is empty if the map already covers a cell, if CCP4's
/// number is of no group with symmetry, or if the map holds less than an asymmetric unit.
std::optional<Grid> filled_by_symmetry(const Grid& map, int ccp4_number, dvec3 start,
                                       dvec3 divisions);

}  // namespace corpuscle::io
