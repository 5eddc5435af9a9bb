#pragma once

#include <random>

#include "data/frame.hpp"

namespace corpuscle::test {

/// Open, rectangular, triclinic, partly periodic, and smaller than a cutoff of 1.
inline std::optional<Cell> sample_cell(int which) {
  const glm::dmat3 skewed{9, 0, 0, 4, 8, 0, -3, 2, 7};
  switch (which) {
    case 0:
      return std::nullopt;
    case 1:
      return Cell{{8, 0, 0, 0, 9, 0, 0, 0, 7}};
    case 2:
      return Cell{skewed, glm::bvec3(true), {-20, 3, 1}};
    case 3:
      return Cell{skewed, {true, false, true}};
    default:
      return Cell{{0.45, 0, 0, 0.2, 20, 0, 0.1, 3, 0.8}};
  }
}

/// Seeded points in and around a cell.
inline std::vector<vec3> points_around(const std::optional<Cell>& cell, size_t count,
                                       unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> fraction(cell ? -0.5 : 0, cell ? 1.5 : 1);
  std::vector<vec3> points(count);
  for (vec3& point : points)
    point = (cell ? cell->edges : glm::dmat3(8)) *
            dvec3{fraction(random), fraction(random), fraction(random)};
  return points;
}

/// The distances to all images of `to` that lie within a cutoff, by trying them all in double.
inline std::vector<double> image_distances(dvec3 from, dvec3 to, const std::optional<Cell>& cell,
                                           double cutoff) {
  const Cell own = cell.value_or(Cell{.periodic = glm::bvec3(false)});
  const dvec3 near = to - from - own.edges * glm::round(own.to_periodic_fractions() * (to - from));
  const ivec3 reach = ivec3(own.periodic) * (own.edges[0].x < cutoff ? 4 : 1);
  std::vector<double> distances;
  for (int x = -reach.x; x <= reach.x; ++x) {
    for (int y = -reach.y; y <= reach.y; ++y) {
      for (int z = -reach.z; z <= reach.z; ++z) {
        const double distance = glm::length(near + own.edges * dvec3(x, y, z));
        if (distance <= cutoff) distances.push_back(distance);
      }
    }
  }
  return distances;
}

}  // namespace corpuscle::test
