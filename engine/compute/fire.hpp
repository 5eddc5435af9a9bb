// FIRE (Bitzek et al. 2006), with the semi-implicit steps of Guénolé et al. (2020) and unit masses.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/vector.hpp"

namespace corpuscle {

struct Fire {
  /// Each velocity becomes kept × velocity + push × force, and moves its particle for dt.
  struct Step {
    float kept;
    float push;
    float dt;
  };

  double stride = 1;  ///< FIRE's time step, in units of the usual one.
  double mixing = 0.1;
  int64_t downhill = 0;  ///< the steps since it last went uphill

  /// `sums` are those of force · velocity, velocity² and force².
  Step adapt(dvec3 sums, double usual_dt) {
    const bool is_uphill = sums.x < 0;
    if (is_uphill) {
      *this = {.stride = std::max(stride / 2, 0.02)};
    } else if (++downhill > 5) {
      stride = std::min(stride * 1.1, 10.0);
      mixing *= 0.99;
    }
    const double dt = usual_dt * stride;
    return {static_cast<float>(is_uphill ? 0 : 1 - mixing),
            static_cast<float>(dt + (is_uphill ? 0 : mixing * std::sqrt(sums.y / sums.z))),
            static_cast<float>(dt)};
  }
};

/// Of one particle: force · velocity, velocity², force², and force² again.
CORPUSCLE_HD inline glm::dvec4 fire_terms(dvec3 force, dvec3 velocity) {
  return {glm::dot(force, velocity), glm::dot(velocity, velocity), dvec2(glm::dot(force, force))};
}

/// Sums the first three of fire_terms(), and keeps the largest of the last.
struct AddFireTerms {
  CORPUSCLE_HD glm::dvec4 operator()(glm::dvec4 a, glm::dvec4 b) const {
    return {dvec3(a) + dvec3(b), fmax(a.w, b.w)};
  }
};

}  // namespace corpuscle
