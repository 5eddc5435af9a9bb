#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/cell.hpp"
#include "core/vector.hpp"

namespace corpuscle {

/// A k-d tree for finding what lies within one distance of a place. Its cost does not depend on how
/// the points are spread, or on that distance, as a grid's would.
class PointTree {
 public:
  struct Point {
    vec3 position;
    uint32_t index;
  };

  /// With a cell, the nearest images along its periodic axes count too.
  PointTree(std::vector<Point> points, float distance, const std::optional<Cell>& cell);

  /// Calls `visit(index, squared distance)` for points within the distance, until it returns true.
  template <class Visit>
  bool any_near(vec3 place, Visit visit) const {
    return !points_.empty() && search(0, 0, points_.size(), wrapped(place), visit);
  }

 private:
  static constexpr size_t leaf_size = 16;
  struct Box {
    vec3 low;
    vec3 high;
  };

  vec3 wrapped(vec3 place) const;
  void add_images(float distance);
  void build(size_t node, size_t begin, size_t end);

  template <class Visit>
  bool search(size_t node, size_t begin, size_t end, vec3 place, Visit& visit) const {
    const vec3 gap = place - glm::clamp(place, boxes_[node].low, boxes_[node].high);
    if (glm::dot(gap, gap) > squared_distance_) return false;
    if (end - begin > leaf_size) {
      const size_t middle = (begin + end) / 2;
      return search(2 * node + 1, begin, middle, place, visit) ||
             search(2 * node + 2, middle, end, place, visit);
    }
    for (size_t i = begin; i < end; ++i) {
      const vec3 offset = points_[i].position - place;
      const float squared = glm::dot(offset, offset);
      if (squared <= squared_distance_ && visit(points_[i].index, squared)) return true;
    }
    return false;
  }

  std::vector<Point> points_;
  std::vector<Box> boxes_;
  float squared_distance_;
  std::optional<Cell> cell_;
  glm::dmat3 to_fractions_{1};
};

}  // namespace corpuscle
