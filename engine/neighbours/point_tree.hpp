#pragma once

#include <vector>

#include "neighbours/neighbour_search.hpp"

namespace corpuscle::neighbours {

/// A neighbour search on the host, for questions about the nearest periodic images.
class PointTree {
 public:
  PointTree(std::vector<SearchPoint> points, float distance, const std::optional<Cell>& cell)
      : points_(std::move(points)),
        search_(points_.size(), cell),
        boxes_(search_.node_count()),
        squared_distance_(distance * distance) {
    // A corner at 0 keeps the positions' digits, wherever they are measured from.
    search_.corner = dvec3(0);
    for (SearchPoint& point : points_) point.position = search_.wrapped(point.position);
    search_.points = points_.data();
    search_.boxes = boxes_.data();
    split_at_medians(search_);
  }
  PointTree(PointTree&&) = default;

  /// Calls `visit(index, squared distance)` for points within the distance, until it returns true.
  template <class Visit>
  bool any_near(vec3 place, Visit visit) const {
    return any_nearer(place, squared_distance_, visit);
  }
  /// The same, within another distance.
  template <class Visit>
  bool any_nearer(vec3 place, float squared, Visit visit) const {
    return search_.any_near(
        search_.wrapped(place), squared, most_cells,
        [&](const Neighbour& each) { return visit(each.index, each.squared_distance); });
  }

  /// Calls `visit(Neighbour)` for points within the distance, until it returns true.
  template <class Visit>
  bool any_neighbour(vec3 place, Visit visit) const {
    return search_.any_near(search_.wrapped(place), squared_distance_, most_cells, visit);
  }

 private:
  static constexpr float most_cells = 2;

  std::vector<SearchPoint> points_;
  NeighbourSearch search_;
  std::vector<BoundingBox> boxes_;
  float squared_distance_;
};

}  // namespace corpuscle::neighbours
