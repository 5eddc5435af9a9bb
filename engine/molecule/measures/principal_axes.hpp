#pragma once

#include <glm/mat3x3.hpp>

#include <span>

#include "base/vector.hpp"

namespace corpuscle::molecule {

/// The directions in which some points spread, from the widest to the narrowest.
struct PrincipalAxes {
  dvec3 centre{0};
  glm::dmat3 axes{1};  ///< by column, and right-handed
  dvec3 variances{0};

  /// There must be a point.
  explicit PrincipalAxes(std::span<const dvec3> points);
};

}  // namespace corpuscle::molecule
