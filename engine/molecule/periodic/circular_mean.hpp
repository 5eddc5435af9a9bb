#pragma once

#include <glm/gtc/constants.hpp>

#include <cmath>

#include "base/vector.hpp"

namespace corpuscle::molecule {

/// The centre of points in a periodic cell (Bai and Breen 2008). Along an axis that they fill, as a
/// membrane does two, they have none.
struct CircularMean {
  dvec3 fractions{0};  ///< of each edge
  dvec3 exists{0};     ///< 1 or 0 for each edge

  /// The arguments are means over the points, of angles that go once round in each edge.
  CircularMean(dvec3 cosines, dvec3 sines) {
    constexpr double least_resultant = 0.1;
    for (int axis = 0; axis < 3; ++axis) {
      if (std::hypot(cosines[axis], sines[axis]) < least_resultant) continue;
      exists[axis] = 1;
      fractions[axis] = std::atan2(sines[axis], cosines[axis]) / glm::two_pi<double>();
    }
  }
};

}  // namespace corpuscle::molecule
