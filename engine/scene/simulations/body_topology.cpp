#include "scene/simulations/body_topology.hpp"

#include "molecule/atom_table.hpp"

namespace corpuscle {

Units body_units(double half_mass_radius) {
  return {.length = "",
          .time = "",
          .typical_spacing = half_mass_radius / spacings_in_a_system,
          .simulation = "gravity"};
}

std::shared_ptr<const Topology> body_topology(const Bodies& bodies, double half_mass_radius) {
  AtomTable table{.count = bodies.size()};
  TextColumn& components = table.texts["component"];
  for (const Component each : bodies.components)
    components.push_back(component_names[static_cast<size_t>(each)]);
  table.numbers["mass"] = number_column({bodies.masses.begin(), bodies.masses.end()});
  const double radius = bodies.drawn_radius(half_mass_radius);
  table.numbers["radius"] = number_column(std::vector(bodies.size(), static_cast<float>(radius)));
  return make_topology(std::move(table));
}

}  // namespace corpuscle
