#pragma once

#include <cmath>

#include "base/vector.hpp"

namespace corpuscle {

/// The smallest box along the axes that holds some points. Without any, `low` lies above `high`.
struct Bounds {
  dvec3 low{HUGE_VAL};
  dvec3 high{-HUGE_VAL};

  template <class Points>
  static Bounds of(const Points& points, dvec3 origin = dvec3(0)) {
    Bounds bounds;
    for (const auto& point : points) bounds.add(origin + dvec3(point));
    return bounds;
  }
  void add(dvec3 point) { *this = {glm::min(low, point), glm::max(high, point)}; }
};

}  // namespace corpuscle
