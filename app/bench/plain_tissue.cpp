#include <algorithm>

#include "app/bench/plain.hpp"

namespace corpuscle::app {

PlainTissue::PlainTissue(tissue::System& system, dvec2 box, tissue::Params params)
    : cells_(system.cells()), reports_(system.reports()), box_(box), params_(std::move(params)) {}

std::vector<PlainTissue::Point> PlainTissue::around(size_t cell, size_t most) const {
  std::vector<Point> points(cells_.size());
  for (size_t i = 0; i < points.size(); ++i) {
    const dvec2 offset = from_spot(cells_[i].spot, box_) - from_spot(cells_[cell].spot, box_);
    points[i] = {i, offset - box_ * glm::round(offset / box_)};
  }
  most = std::min(most, points.size());
  std::ranges::partial_sort(points, points.begin() + most, {}, [](const Point& each) {
    return glm::dot(each.position, each.position);
  });
  return {points.begin(), points.begin() + most};
}

PlainTissue::Polygon PlainTissue::clip(const std::vector<Point>& points, size_t own) const {
  // Each corner names the cell beyond the edge that starts there.
  const size_t cell = points[own].cell;
  std::vector<Point> corners{
      {cell, -box_}, {cell, {box_.x, -box_.y}}, {cell, box_}, {cell, {-box_.x, box_.y}}};
  std::vector<Point> kept;
  for (const Point& other : points) {
    if (other.cell == cell) continue;
    dvec2 arm = other.position - points[own].position;
    arm -= box_ * glm::round(arm / box_);
    kept.clear();
    for (size_t k = 0; k < corners.size(); ++k) {
      const dvec2 from = corners[k].position;
      const dvec2 to = corners[(k + 1) % corners.size()].position;
      const double a = glm::dot(from - arm / 2.0, arm);
      const double b = glm::dot(to - arm / 2.0, arm);
      if (a <= 0) kept.push_back(corners[k]);
      if ((a <= 0) != (b <= 0))
        kept.push_back({a <= 0 ? other.cell : corners[k].cell, glm::mix(from, to, a / (a - b))});
    }
    std::swap(corners, kept);
  }
  Polygon result;
  for (size_t k = 0; k < corners.size(); ++k) {
    const dvec2 from = corners[k].position;
    const dvec2 to = corners[(k + 1) % corners.size()].position;
    const double length = glm::distance(from, to);
    result.area += (from.x * to.y - from.y * to.x) / 2;
    result.perimeter += length;
    result.energy +=
        length / 2 *
        params_.tensions[cells_[cell].type * params_.types + cells_[corners[k].cell].type];
    result.edges.emplace_back(corners[k].cell, length);
  }
  const tissue::CellTraits& targets = reports_[cell].traits;
  result.energy += params_.ka * std::pow(result.area - targets.area0, 2) +
                   params_.kp * std::pow(result.perimeter - targets.perimeter0, 2);
  return result;
}

PlainTissue::Polygon PlainTissue::polygon(size_t cell) const {
  return clip(around(cell, cells_.size()), 0);
}

dvec2 PlainTissue::force(size_t cell) const {
  // The cells that a move can change, and enough beyond them to bound those
  constexpr size_t changed = 48;
  std::vector<Point> points = around(cell, 5 * changed);
  const double nudge = 1e-6 * glm::length(points[1].position);
  dvec2 force(0);
  for (int axis = 0; axis < 2; ++axis) {
    for (const double sign : {-1, 1}) {
      points[0].position[axis] = sign * nudge;
      for (size_t k = 0; k < std::min(changed, points.size()); ++k)
        force[axis] -= sign * clip(points, k).energy / (2 * nudge);
    }
    points[0].position[axis] = 0;
  }
  return force;
}

}  // namespace corpuscle::app
