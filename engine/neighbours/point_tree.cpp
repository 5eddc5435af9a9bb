#include "neighbours/point_tree.hpp"

#include <glm/matrix.hpp>

#include <algorithm>
#include <bit>

namespace corpuscle {
namespace {

constexpr size_t points_a_task = 1 << 15;

}  // namespace

PointTree::PointTree(std::vector<Point> points, float distance, const std::optional<Cell>& cell)
    : points_(std::move(points)), squared_distance_(distance * distance) {
  if (cell && cell->any_periodic()) {
    cell_ = cell;
    to_fractions_ = glm::inverse(cell->edges);
    for (Point& point : points_) point.position = wrapped(point.position);
    add_images(distance);
  }
  if (points_.empty()) return;
  boxes_.resize(2 * std::bit_ceil(points_.size() / leaf_size + 1));
#pragma omp parallel if (points_.size() > points_a_task)
#pragma omp single
  build(0, 0, points_.size());
}

vec3 PointTree::wrapped(vec3 place) const {
  if (!cell_) return place;
  const dvec3 cells = glm::floor(to_fractions_ * dvec3(place)) * dvec3(cell_->periodic);
  return dvec3(place) - cell_->edges * cells;
}

void PointTree::add_images(float distance) {
  const glm::dmat3 normals = glm::transpose(to_fractions_);
  for (int axis = 0; axis < 3; ++axis) {
    if (!cell_->periodic[axis]) continue;
    const double margin = distance * glm::length(normals[axis]);
    const vec3 edge = cell_->edges[axis];
    for (size_t i = 0, count = points_.size(); i < count; ++i) {
      const Point point = points_[i];
      const double fraction = glm::dot(normals[axis], dvec3(point.position));
      if (fraction <= margin) points_.push_back({point.position + edge, point.index});
      if (fraction >= 1 - margin) points_.push_back({point.position - edge, point.index});
    }
  }
}

void PointTree::build(size_t node, size_t begin, size_t end) {
  Box box{points_[begin].position, points_[begin].position};
  for (size_t i = begin; i < end; ++i) {
    box = {glm::min(box.low, points_[i].position), glm::max(box.high, points_[i].position)};
  }
  boxes_[node] = box;
  if (end - begin <= leaf_size) return;
  const vec3 extent = box.high - box.low;
  const int axis = extent.x >= std::max(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
  const size_t middle = (begin + end) / 2;
  std::ranges::nth_element(points_.begin() + begin, points_.begin() + middle, points_.begin() + end,
                           {}, [axis](const Point& point) { return point.position[axis]; });
  if (end - begin > points_a_task) {
#pragma omp task
    build(2 * node + 1, begin, middle);
  } else {
    build(2 * node + 1, begin, middle);
  }
  build(2 * node + 2, middle, end);
}

}  // namespace corpuscle
