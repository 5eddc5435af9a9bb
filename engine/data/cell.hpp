#pragma once

#include <glm/mat3x3.hpp>

#include <array>
#include <optional>

#include "base/vector.hpp"

namespace corpuscle {

/// Cell::nearest_image(), for kernels. `repeats` is 1 or 0 for each axis.
CORPUSCLE_HD inline dvec3 shortest_image(dvec3 vector, const glm::dmat3& edges,
                                         const glm::dmat3& to_fractions, dvec3 repeats) {
  // Rounding may miss the nearest by one cell, where that is skewed.
  const dvec3 rounded = vector - edges * glm::round(to_fractions * vector);
  for (int k = 0; k < 27; ++k) {
    const dvec3 image = rounded + edges * (dvec3(ivec3(k % 3, k / 3 % 3, k / 9) - 1) * repeats);
    if (glm::dot(image, image) < glm::dot(vector, vector)) vector = image;
  }
  return vector;
}

struct Cell {
  glm::dmat3 edges{1};  ///< one column for each of a, b and c
  glm::bvec3 periodic{true};
  dvec3 corner{0};  ///< where the edges start

  /// Both give no cell for what files write when they have none: zeros, 1 1 1, or edges in one
  /// plane. An edge of zero beside others marks an open axis, and gets a length of 1.
  static std::optional<Cell> from_edges(const glm::dmat3& edges);
  static std::optional<Cell> from_lengths(dvec3 lengths, dvec3 degrees);
  /// The cell itself, or without one a cell that repeats along no axis.
  static Cell or_open(const std::optional<Cell>& cell) {
    return cell.value_or(Cell{.periodic = glm::bvec3(false)});
  }

  /// A rectangle that repeats in x and y.
  static Cell flat(dvec2 box, double depth, dvec2 corner = dvec2(0)) {
    return {{box.x, 0, 0, 0, box.y, 0, 0, 0, depth}, {true, true, false}, dvec3(corner, 0)};
  }

  /// a, b, c, and α, β, γ in degrees.
  std::array<double, 6> lengths_and_angles() const;
  /// The matrix that gives a vector's fractional coordinates, with 0 along axes that do not repeat.
  glm::dmat3 to_periodic_fractions() const;
  /// The shortest of a vector's periodic images.
  dvec3 nearest_image(dvec3 vector) const;
  /// The rotation that lays a along x and b in the plane z = 0, as lengths and angles imply.
  glm::dmat3 turn_to_standard() const;
  bool any_periodic() const { return periodic.x || periodic.y || periodic.z; }
};

}  // namespace corpuscle
