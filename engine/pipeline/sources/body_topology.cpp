#include <cmath>

#include "io/nbody/body_files.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "molecule/chemistry/elements.hpp"
#include "pipeline/sources/matter.hpp"

namespace corpuscle::pipeline {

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
  table.numbers["radius"] = number_column(std::vector(bodies.size(), static_cast<float>(radius)));
  return molecule::make_topology(std::move(table));
}

}  // namespace corpuscle::pipeline
