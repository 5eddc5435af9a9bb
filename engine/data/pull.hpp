#pragma once

#include <cstdint>
#include <vector>

#include "base/vector.hpp"

namespace corpuscle {

/// A spring from some atoms' centre of mass to a fixed point. They share its force by their masses.
/// Its numbers are in their source's units, which for molecules are Å and kJ/mol.
struct Pull {
  std::vector<uint32_t> atoms;  ///< in rising order, or none to let go
  size_t frame = 0;             ///< The frame in which the spring has this stretch.
  dvec3 stretch{0};             ///< from the centre to the point, in the source's own axes
  double stiffness = 0;
  double longest = 0;  ///< Beyond this stretch, the force grows no more.

  dvec3 force() const {
    const double length = glm::length(stretch);
    return stiffness * (length > longest ? longest / length : 1) * stretch;
  }

  /// A spring whose point is so far away that its force never changes.
  static Pull constant(std::vector<uint32_t> atoms, dvec3 force) {
    const double size = glm::length(force);
    return {std::move(atoms), 0, size > 0 ? 1e15 / size * force : dvec3(0), size, 1};
  }
};

}  // namespace corpuscle
