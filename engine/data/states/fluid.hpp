#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/vector.hpp"

namespace corpuscle {

constexpr size_t most_atom_types = 64;
/// 2^(1/6) / 2
constexpr double rmin_half_per_sigma = 0.5612310241546865;

/// A bond, by the indices of its atoms. Its type counts from 0.
struct TypedBond {
  uint32_t first;
  uint32_t second;
  uint32_t type;
};

/// Atoms in a periodic box, as a file or a model gives them, or as they are saved.
struct Fluid {
  dvec3 box{0};
  dvec3 corner{0};
  double time = 0;
  int64_t step = 0;
  std::vector<dvec3> positions;   ///< in any image
  std::vector<dvec3> velocities;  ///< or empty
  std::vector<dvec3> forces;      ///< only when they are saved
  std::vector<uint32_t> types;    ///< from 0, where users count from 1
  std::vector<int64_t> ids;
  std::vector<int64_t> molecules;  ///< or empty
  std::vector<TypedBond> bonds;
  size_t type_count = 1;
  size_t bond_type_count = 0;
  /// Any of mass, epsilon and sigma for each type, and bond_k and bond_r0 for each type of bond.
  std::map<std::string, std::vector<double>> coefficients;
  /// Epsilon and sigma for each pair of types, if mixing does not give them.
  std::vector<dvec2> pairs;
  double cutoff = 0;  ///< if it is stated
  /// How many chemical elements its file names, or 0 unless it names one for each atom.
  size_t elements = 0;

  size_t size() const { return positions.size(); }
  /// An atom's periodic image, in whole boxes from the corner.
  dvec3 image(size_t atom) const { return glm::floor((positions[atom] - corner) / box); }
  dvec3 wrapped(size_t atom) const { return positions[atom] - image(atom) * box; }
};

}  // namespace corpuscle
