#pragma once

#include <cmath>

#include "base/vector.hpp"

namespace corpuscle::gravity {

/// Potentials that stay at the world's origin. Each strength is G times a mass, and 0 for none.
struct FixedPotential {
  double point = 0;
  double softening = 0;  ///< of the point
  double nfw = 0;        ///< of 4 pi rho0 radius^3
  double nfw_radius = 1;
  double disc = 0;  ///< Miyamoto and Nagai's, in the plane z = 0
  double disc_radius = 1;
  double disc_height = 1;

  CORPUSCLE_HD bool exists() const { return point != 0 || nfw != 0 || disc != 0; }

  /// The acceleration, and the potential.
  CORPUSCLE_HD glm::dvec4 at(dvec3 position) const {
    glm::dvec4 field(0);
    const double squared = glm::dot(position, position);
    if (const double blurred = squared + softening * softening; point != 0 && blurred > 0) {
      const double depth = point / sqrt(blurred);
      field -= glm::dvec4(position * (depth / blurred), depth);
    }
    if (nfw != 0) {
      const double radius = sqrt(squared);
      const double x = radius / nfw_radius;
      const double enclosed = x < 1e-5 ? x * x / 2 : log1p(x) - x / (1 + x);
      field -= radius > 0 ? nfw / radius * glm::dvec4(position * (enclosed / squared), log1p(x))
                          : glm::dvec4(0, 0, 0, nfw / nfw_radius);
    }
    if (disc != 0) {
      const double height = sqrt(position.z * position.z + disc_height * disc_height);
      const double lifted = disc_radius + height;
      const double blurred = position.x * position.x + position.y * position.y + lifted * lifted;
      const double depth = disc / sqrt(blurred);
      field -= glm::dvec4(position * dvec3(1, 1, lifted / height) * (depth / blurred), depth);
    }
    return field;
  }
};

}  // namespace corpuscle::gravity
