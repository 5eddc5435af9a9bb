#include <algorithm>
#include <cmath>

#include "io/nbody/body_files.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "molecule/chemistry/elements.hpp"
#include "pipeline/sources/matter.hpp"

namespace corpuscle::pipeline {
namespace {

/// A heavier body is larger, but one in a close pair leaves room for its partner.
std::vector<float> radii_of_few(const Bodies& bodies) {
  double extent = 0;
  std::vector nearest(bodies.size(), HUGE_VAL);
  for (size_t i = 0; i < bodies.size(); ++i) {
    for (size_t j = 0; j < bodies.size(); ++j) {
      const double distance = glm::distance(bodies.positions[i], bodies.positions[j]);
      extent = std::max(extent, distance);
      if (distance > 0) nearest[i] = std::min(nearest[i], distance);
    }
  }
  if (extent == 0) extent = 1;
  const double heaviest = std::max<double>(std::ranges::max(bodies.masses), 1e-300);
  return mapped(indices_below(bodies.size()), [&](uint32_t i) {
    const double by_mass = 0.03 * std::max(std::pow(bodies.masses[i] / heaviest, 1.0 / 6), 0.3);
    return static_cast<float>(
        std::max(std::min(by_mass * extent, 0.4 * nearest[i]), 0.004 * extent));
  });
}

}  // namespace

Units body_units(double half_mass_radius) {
  return {.length = "",
          .time = "",
          .typical_spacing = half_mass_radius / spacings_in_a_system,
          .matter = Matter::bodies};
}

std::shared_ptr<const Topology> body_topology(const Bodies& bodies, double half_mass_radius,
                                              const Frame* coordinates) {
  molecule::AtomTable table{.count = bodies.size(),
                            .texts = bodies.texts,
                            .guesses_elements = false,
                            .metadata = io::metadata_of(bodies)};
  TextColumn& components = table.texts["component"] = {};
  for (const Component each : bodies.components)
    components.push_back(component_names[static_cast<size_t>(each)]);
  if (const auto* resids = find_in(bodies.columns, "resid")) {
    for (const double resid : resids->values)
      table.resid.push_back(std::abs(resid) < 2e9 ? static_cast<int32_t>(resid) : 0);
  }
  // A table with a column of elements is of atoms, which have their own masses, radii and bonds.
  const bool are_atoms =
      table.texts.contains("element") &&
      std::ranges::any_of(table.texts["element"].labels(), molecule::atomic_number_of);
  if (are_atoms) return molecule::make_topology(std::move(table), coordinates);
  table.numbers["mass"] = number_column({bodies.masses.begin(), bodies.masses.end()});
  const double radius = bodies.drawn_radius(half_mass_radius);
  table.numbers["radius"] =
      number_column(bodies.size() > 0 && bodies.whole_size() <= few_bodies
                        ? radii_of_few(bodies)
                        : std::vector(bodies.size(), static_cast<float>(radius)));
  return molecule::make_topology(std::move(table));
}

}  // namespace corpuscle::pipeline
