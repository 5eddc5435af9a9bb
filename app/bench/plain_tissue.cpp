#include <algorithm>
#include <numbers>

#include "app/bench/plain.hpp"

namespace corpuscle::app {
namespace {

/// How far the bisector of one arm runs each way from its middle, within those of the others.
dvec2 plain_side(std::span<const dvec3> arms, size_t own, double reach) {
  const dvec3 along = glm::normalize(dvec3(-arms[own].y, arms[own].x, 0));
  dvec2 ends(-reach, reach);
  for (size_t k = 0; k < arms.size() && ends.x < ends.y; ++k) {
    if (k == own) continue;
    const double room = glm::dot(arms[k] - arms[own], arms[k]) / 2;
    const double slope = glm::dot(along, arms[k]);
    if (slope > 0) ends.y = std::min(ends.y, room / slope);
    if (slope < 0) ends.x = std::max(ends.x, room / slope);
    if (slope == 0 && room < 0) return {0, 0};
  }
  return ends;
}

/// The area of the bisector of one arm that lies within those of the others.
double plain_face(std::span<const dvec3> arms, size_t own, double reach) {
  const dvec3 u = reach * glm::normalize(glm::cross(arms[own], dvec3(0.31, 0.57, 0.76)));
  const dvec3 v = glm::cross(glm::normalize(arms[own]), u);
  const dvec3 middle = arms[own] / 2.0;
  std::vector corners{middle + u, middle + v, middle - u, middle - v};
  for (size_t k = 0; k < arms.size() && !corners.empty(); ++k) {
    if (k == own) continue;
    std::vector<dvec3> kept;
    for (size_t i = 0; i < corners.size(); ++i) {
      const dvec3 to = corners[(i + 1) % corners.size()];
      const double a = glm::dot(corners[i] - arms[k] / 2.0, arms[k]);
      const double b = glm::dot(to - arms[k] / 2.0, arms[k]);
      if (a <= 0) kept.push_back(corners[i]);
      if ((a <= 0) != (b <= 0)) kept.push_back(glm::mix(corners[i], to, a / (a - b)));
    }
    corners = std::move(kept);
  }
  dvec3 area(0);
  for (size_t i = 2; i < corners.size(); ++i)
    area += glm::cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  return glm::length(area) / 2;
}

}  // namespace

PlainTissue::PlainTissue(tissue::System& system, tissue::Params params)
    : tissue_(system.contents()), reports_(system.reports()), params_(std::move(params)) {}

dvec3 PlainTissue::nearest_image(dvec3 offset) const {
  const tissue::TissueBox& box = tissue_.box;
  offset -= std::round(offset.y / box.sides.y) * dvec3(box.shift, box.sides.y, 0);
  return {std::remainder(offset.x, box.sides.x), offset.y,
          box.is_flat() ? 0 : std::remainder(offset.z, box.sides.z)};
}

std::vector<PlainTissue::Point> PlainTissue::around(size_t cell, size_t most) const {
  const auto position = [&](size_t i) { return tissue_.box.length_of(tissue_.cells[i].site()); };
  std::vector<Point> points(tissue_.cells.size());
  for (size_t i = 0; i < points.size(); ++i)
    points[i] = {i, nearest_image(position(i) - position(cell))};
  most = std::min(most, points.size());
  std::ranges::partial_sort(points, points.begin() + most, {}, [](const Point& each) {
    return glm::dot(each.position, each.position);
  });
  return {points.begin(), points.begin() + most};
}

void PlainTissue::weigh(size_t cell, double free_length, Polygon& polygon) const {
  polygon.perimeter = free_length;
  polygon.energy = params_.edge_tension * free_length;
  for (const auto& [other, length] : polygon.edges) {
    polygon.perimeter += length;
    polygon.energy +=
        length / 2 *
        params_.tensions[tissue_.cells[cell].type * params_.types + tissue_.cells[other].type];
  }
  const tissue::CellTraits& targets = reports_[cell].traits;
  polygon.energy += params_.ka * std::pow(polygon.area - targets.area0, 2) +
                    params_.kp * std::pow(polygon.perimeter - targets.perimeter0, 2);
}

PlainTissue::Polygon PlainTissue::clip(const std::vector<Point>& points, size_t own,
                                       const glm::dmat3& map) const {
  std::vector<Point> others = points;
  others.erase(others.begin() + own);
  for (Point& each : others)
    each.position = map * nearest_image(each.position - points[own].position);
  std::ranges::sort(others, {},
                    [](const Point& each) { return glm::dot(each.position, each.position); });
  const std::vector<dvec3> arms = mapped(others, &Point::position);
  const double radius = params_.radius;
  const double far = glm::length(tissue_.box.sides);
  Polygon result;
  double free_angle = 2 * std::numbers::pi;
  for (size_t k = 0; k < arms.size(); ++k) {
    const double height = glm::length(arms[k]) / 2;
    if (radius > 0 && height >= radius) break;
    const dvec2 ends =
        tissue_.box.is_flat()
            ? plain_side(arms, k, radius > 0 ? std::sqrt(radius * radius - height * height) : far)
            : dvec2(0, plain_face(arms, k, far));
    if (ends.y <= ends.x) continue;
    result.edges.emplace_back(others[k].cell, ends.y - ends.x);
    result.area += height * (ends.y - ends.x) / tissue_.box.dimensions();
    free_angle -= std::atan(ends.y / height) - std::atan(ends.x / height);
  }
  result.area += radius * radius * free_angle / 2;
  weigh(points[own].cell, radius * free_angle, result);
  return result;
}

PlainTissue::Polygon PlainTissue::trace(size_t cell, size_t moved, dvec3 by,
                                        const glm::dmat3& map) const {
  const tissue::VertexMesh& mesh = tissue_.mesh;
  const auto start_of = [&](uint32_t edge) {
    const uint32_t vertex = edge / 3;
    const bool is_moved = contains(std::span(mesh.owners).subspan(3 * size_t{vertex}, 3), moved);
    return dvec3(from_spot(mesh.spots[vertex], tissue_.box.sides), 0) + (is_moved ? by : dvec3(0));
  };
  Polygon result;
  dvec3 from(0);
  for (uint32_t edge = mesh.first_edges[cell];
       result.edges.empty() || edge != mesh.first_edges[cell];) {
    const uint32_t twin = mesh.twins[edge];
    const dvec3 along = map * nearest_image(start_of(twin) - start_of(edge));
    result.edges.emplace_back(mesh.owners[twin], glm::length(along));
    result.area += glm::cross(from, along).z / 2;
    from += along;
    edge = twin - twin % 3 + (twin + 2) % 3;
  }
  weigh(cell, 0, result);
  return result;
}

PlainTissue::Polygon PlainTissue::polygon(size_t cell, const glm::dmat3& map) const {
  return tissue_.mesh.spots.empty() ? clip(around(cell, tissue_.cells.size()), 0, map)
                                    : trace(cell, cell, dvec3(0), map);
}

dvec3 PlainTissue::force(size_t cell) const {
  const glm::dmat3 same(1);
  const bool is_mesh = !tissue_.mesh.spots.empty();
  // The cells that a move can change, and enough beyond them to bound those
  constexpr size_t changed = 48;
  std::vector<Point> points =
      around(cell, is_mesh ? 2 : (tissue_.box.is_flat() ? 5 : 10) * changed);
  const auto energy = [&](dvec3 by) {
    double sum = 0;
    if (is_mesh) {
      const Polygon own = trace(cell, cell, by, same);
      for (const auto& edge : own.edges) sum += trace(edge.first, cell, by, same).energy;
      return (sum + own.energy) / 3;
    }
    points[0].position = by;
    for (size_t k = 0; k < std::min(changed, points.size()); ++k)
      sum += clip(points, k, same).energy;
    return sum;
  };
  const double nudge = 1e-6 * glm::length(points[1].position);
  dvec3 force(0);
  for (int axis = 0; axis < tissue_.box.dimensions(); ++axis)
    force[axis] = (energy(-nudge * same[axis]) - energy(nudge * same[axis])) / (2 * nudge);
  return force;
}

}  // namespace corpuscle::app
