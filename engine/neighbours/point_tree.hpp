#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/vector.hpp"
#include "data/cell.hpp"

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
    return any_nearer(place, squared_distance_, visit);
  }
  /// The same, within a distance that is no longer.
  template <class Visit>
  bool any_nearer(vec3 place, float squared, Visit visit) const {
    return !points_.empty() && search(0, 0, points_.size(), {wrapped(place), squared}, visit);
  }

 private:
  static constexpr size_t leaf_size = 16;
  struct Sphere {
    vec3 centre;
    float squared_radius;
  };
  struct Box {
    vec3 low;
    vec3 high;
  };

  vec3 wrapped(vec3 place) const;
  void add_images(float distance);
  void build(size_t node, size_t begin, size_t end);

  template <class Visit>
  bool search(size_t node, size_t begin, size_t end, const Sphere& around, Visit& visit) const {
    const vec3 place = around.centre;
    const vec3 gap = place - glm::clamp(place, boxes_[node].low, boxes_[node].high);
    if (glm::dot(gap, gap) > around.squared_radius) return false;
    if (end - begin > leaf_size) {
      const size_t middle = (begin + end) / 2;
      return search(2 * node + 1, begin, middle, around, visit) ||
             search(2 * node + 2, middle, end, around, visit);
    }
    for (size_t i = begin; i < end; ++i) {
      const vec3 offset = points_[i].position - place;
      const float squared = glm::dot(offset, offset);
      if (squared <= around.squared_radius && visit(points_[i].index, squared)) return true;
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
