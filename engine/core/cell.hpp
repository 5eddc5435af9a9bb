#pragma once

#include <glm/mat3x3.hpp>

#include <array>
#include <optional>

#include "core/vector.hpp"

namespace corpuscle {

/// A box with a corner at the world's origin.
struct Cell {
  glm::dmat3 edges{1};  ///< one column for each of a, b and c
  glm::bvec3 periodic{true};

  /// Both give no cell for what files write when they have none: zeros, 1 1 1, or a flat box.
  static std::optional<Cell> from_edges(const glm::dmat3& edges);
  static std::optional<Cell> from_lengths(dvec3 lengths, dvec3 degrees);

  /// a, b, c, and α, β, γ in degrees.
  std::array<double, 6> lengths_and_angles() const;
  bool any_periodic() const { return periodic.x || periodic.y || periodic.z; }
};

}  // namespace corpuscle
