#include "molecule/geometry_measures.hpp"

#include <glm/trigonometric.hpp>

#include <cmath>

#include "molecule/attributes.hpp"

namespace corpuscle {
namespace {

template <class ValueOf>
auto mean_by_mass(const Frame& frame, std::span<const uint32_t> atoms, ValueOf value_of) {
  const std::span<const vec3> positions = need_positions(frame);
  const std::span<const float> masses = frame.column("mass")->values.host();
  double total = 0;
  for (const uint32_t i : atoms) total += masses[i];
  decltype(value_of(dvec3())) mean(0);
  for (const uint32_t i : atoms)
    mean += value_of(frame.origin + dvec3(positions[i])) *
            (total > 0 ? masses[i] / total : 1 / static_cast<double>(atoms.size()));
  return mean;
}

}  // namespace

dvec3 centre_of_mass(const Frame& frame, std::span<const uint32_t> atoms) {
  return mean_by_mass(frame, atoms, [](dvec3 position) { return position; });
}

double radius_of_gyration(const Frame& frame, std::span<const uint32_t> atoms) {
  const dvec3 centre = centre_of_mass(frame, atoms);
  return std::sqrt(mean_by_mass(frame, atoms, [&](dvec3 position) {
    return glm::dot(position - centre, position - centre);
  }));
}

void join_points(std::span<dvec3> points, const std::optional<Cell>& cell) {
  if (!cell) return;
  const glm::dmat3 to_fractions = cell->to_periodic_fractions();
  for (size_t i = 1; i < points.size(); ++i) {
    const dvec3 before = points[i - 1];
    // Rounding may miss the nearest by one cell, where that is skewed.
    const dvec3 rounded = points[i] - cell->edges * glm::round(to_fractions * (points[i] - before));
    for (int k = 0; k < 27; ++k) {
      const dvec3 image = rounded + cell->edges * (dvec3(ivec3(k % 3, k / 3 % 3, k / 9) - 1) *
                                                   dvec3(cell->periodic));
      if (glm::distance(image, before) < glm::distance(points[i], before)) points[i] = image;
    }
  }
}

double measure_points(std::span<const dvec3> points) {
  const dvec3 first = points[1] - points[0];
  if (points.size() == 2) return glm::length(first);
  const dvec3 second = points[2] - points[1];
  const dvec3 normal = glm::cross(first, second);
  if (points.size() == 3)
    return glm::degrees(std::atan2(glm::length(normal), -glm::dot(first, second)));
  const dvec3 next_normal = glm::cross(second, points[3] - points[2]);
  return glm::degrees(std::atan2(glm::length(second) * glm::dot(first, next_normal),
                                 glm::dot(normal, next_normal)));
}

}  // namespace corpuscle
