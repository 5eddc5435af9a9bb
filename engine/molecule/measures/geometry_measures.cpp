#include "molecule/measures/geometry_measures.hpp"

#include <glm/trigonometric.hpp>

#include <cmath>

#include "molecule/attributes.hpp"

namespace corpuscle::molecule {
namespace {

/// `value_of` takes a place in `atoms`.
template <class ValueOf>
auto mean_by_mass(const Frame& frame, std::span<const uint32_t> atoms, ValueOf value_of) {
  const std::span<const float> masses = frame.column("mass")->values.host();
  double total = 0;
  for (const uint32_t i : atoms) total += masses[i];
  decltype(value_of(0)) mean(0);
  for (size_t k = 0; k < atoms.size(); ++k)
    mean += value_of(k) *
            (total > 0 ? masses[atoms[k]] / total : 1 / static_cast<double>(atoms.size()));
  return mean;
}

dvec3 centre_of_mass(const Frame& frame, std::span<const uint32_t> atoms,
                     const PlacedAtoms& placed) {
  return mean_by_mass(frame, atoms, [&](size_t k) { return placed.positions[k]; });
}

}  // namespace

dvec3 centre_of_mass(const Frame& frame, std::span<const uint32_t> atoms) {
  const std::span<const vec3> positions = need_positions(frame);
  return mean_by_mass(frame, atoms,
                      [&](size_t k) { return frame.origin + dvec3(positions[atoms[k]]); });
}

double radius_of_gyration(const Frame& frame, std::span<const uint32_t> atoms,
                          PeriodicMolecules& molecules) {
  const PlacedAtoms placed = molecules.gathered(frame, atoms);
  const dvec3 centre = centre_of_mass(frame, atoms, placed);
  return std::sqrt(mean_by_mass(frame, atoms, [&](size_t k) {
    return glm::dot(placed.positions[k] - centre, placed.positions[k] - centre);
  }));
}

std::vector<dvec3> joined_centres(const Frame& frame,
                                  std::span<const std::span<const uint32_t>> groups,
                                  PeriodicMolecules& molecules) {
  std::vector<dvec3> centres;
  PlacedAtoms before;
  for (const std::span<const uint32_t> atoms : groups) {
    PlacedAtoms placed = molecules.gathered(frame, atoms);
    const dvec3 centre = centre_of_mass(frame, atoms, placed);
    const dvec3 shift = centres.empty()
                            ? dvec3(0)
                            : placed.shift_toward(before, centre, centres.back(), frame.cell);
    placed.shift_by(shift);
    centres.push_back(centre + shift);
    before = std::move(placed);
  }
  return centres;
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

}  // namespace corpuscle::molecule
