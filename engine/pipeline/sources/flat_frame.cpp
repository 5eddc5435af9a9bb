#include <algorithm>
#include <cmath>

#include "data/bounds.hpp"
#include "molecule/attributes.hpp"
#include "pipeline/sources/matter.hpp"

namespace corpuscle::pipeline {
namespace {

Bounds bounds_of(const Frame& frame) {
  return Bounds::of(frame.positions.host(), frame.origin);
}

bool is_flat(const Bounds& bounds) {
  return bounds.high.z - bounds.low.z <= 1e-5 * glm::distance(bounds.low, bounds.high);
}

/// A point in the middle of each square of a grid that has no particle in it or beside it.
void fill_gaps(FlatPoints& points, double pitch) {
  const glm::ivec2 counts(glm::max(points.box / pitch, 1.0));
  const auto place = [&](glm::ivec2 square) {
    square = (square + counts) % counts;
    return size_t{1} * square.y * counts.x + square.x;
  };
  std::vector<bool> is_near(size_t{1} * counts.x * counts.y);
  for (const Spot spot : points.spots) {
    const glm::ivec2 square(from_spot(spot, counts));
    for (int k = 0; k < 9; ++k) is_near[place(square + glm::ivec2(k % 3, k / 3) - 1)] = true;
  }
  for (size_t k = 0; k < is_near.size(); ++k) {
    if (!is_near[k])
      points.spots.push_back(to_spot(dvec2(k % counts.x, k / counts.x) + 0.5, counts));
  }
}

}  // namespace

bool is_monolayer(const Frame& frame) {
  return frame.rings || (frame.cell && frame.cell->periodic == glm::bvec3(true, true, false) &&
                         frame.count() > 6 && frame.has_positions() &&
                         !molecule::has_elements(*frame.topology) && is_flat(bounds_of(frame)));
}

bool is_table_of_cells(const Frame& frame) {
  return frame.topology->texts.contains("component") && !frame.columns.contains("mass") &&
         frame.count() > 6 && !molecule::has_elements(*frame.topology) && frame.has_positions() &&
         !frame.cell && is_flat(bounds_of(frame));
}

bool is_solid_tissue(const Frame& frame) {
  return frame.cell && frame.cell->periodic.z && frame.column("surface0") != nullptr;
}

Units tissue_units(double spacing) {
  return {.length = "",
          .time = "",
          .boltzmann = 1,
          .typical_spacing = spacing,
          .matter = Matter::cells,
          .layer_defaults = {{"polyhedra", {{"colour_by", "type"}}}}};
}

Units tissue_units(const Frame& frame) {
  const glm::dmat3& edges = frame.cell.value().edges;
  const auto count = static_cast<double>(frame.count());
  if (is_solid_tissue(frame))
    return tissue_units(std::cbrt(std::abs(glm::determinant(edges)) / count));
  const double spacing = std::sqrt(glm::length(glm::cross(edges[0], edges[1])) / count);
  // A colony fills little of its box.
  const NumberColumn* radii = frame.column("cell_radius");
  const double across = radii == nullptr ? 0 : 2 * radii->values.host()[0];
  return tissue_units(across > 0 ? std::min(spacing, across) : spacing);
}

FlatPoints flat_points(const Frame& frame) {
  if (frame.count() == 0) fail("This frame has no particles to make cells of.");
  const Bounds bounds = bounds_of(frame);
  if (!is_flat(bounds))
    fail("Voronoi cells need particles in one plane of z, and these lie from {:.4g} to {:.4g}.",
         bounds.low.z, bounds.high.z);
  FlatPoints points{bounds.high - bounds.low, bounds.low};
  const glm::bvec2 repeats(frame.cell ? frame.cell->periodic : glm::bvec3(false));
  for (int axis = 0; axis < 2; ++axis) {
    if (!repeats[axis]) continue;
    const dvec3 edge = frame.cell->edges[axis];
    if (std::hypot(edge[1 - axis], edge.z) > 1e-6 * edge[axis])
      fail("Voronoi cells need a rectangular cell, whose edges run along x and y.");
    points.box[axis] = edge[axis];
    points.corner[axis] = frame.cell->corner[axis];
  }
  const auto count = static_cast<double>(frame.count());
  const double spacing = std::max(std::sqrt(points.box.x * points.box.y / count),
                                  std::max(points.box.x, points.box.y) / count);
  const double pitch = spacing > 0 ? 1.25 * spacing : 1;
  constexpr double margin = 5;
  for (int axis = 0; axis < 2; ++axis) {
    if (repeats[axis]) continue;
    points.box[axis] += 2 * margin * pitch;
    points.corner[axis] -= margin * pitch;
  }
  for (const vec3 position : frame.positions.host()) {
    points.spots.push_back(to_spot(frame.origin - points.corner + dvec3(position), points.box));
  }
  if (!repeats.x || !repeats.y) fill_gaps(points, pitch);
  return points;
}

}  // namespace corpuscle::pipeline
