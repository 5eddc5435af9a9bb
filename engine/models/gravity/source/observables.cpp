#include "gravity/source/observables.hpp"

#include "base/strings.hpp"

namespace corpuscle::gravity {

pipeline::Observables observables_of(const BodySums& sums, const Clock& clock, const Params& params,
                                     const std::optional<BodyUnits>& units,
                                     const MassCensus& census) {
  const double energy = kinetic(sums) + potential(sums) + sums.thermal;
  const double virial = std::abs(sums.twice_own_potential / 2 + sums.fixed_virial);
  pipeline::Observables observables{
      {"step", clock.step},
      {"time", clock.time},
      {"energy", energy, "Energy", "E"},
      {"kinetic_energy", kinetic(sums), "Energy", "K"},
      {"potential_energy", potential(sums), "Energy", "W"},
      {"energy_error", clock.energy_error(sums, census.is_periodic), "", "Energy error"},
      {"virial_ratio",
       virial > 0 ? (sums.twice_kinetic + 3 * (params.gas.gamma - 1) * sums.thermal) / virial : 0,
       "Virial ratio"}};
  const auto add_three = [&](const std::string& name, dvec3 values, const std::string& plot,
                             std::string_view labels) {
    for (int i = 0; i < 3; ++i) {
      const std::string label = split(labels, ' ')[i];
      observables.push_back({text("{}_{}", name, label), values[i], plot, label});
    }
  };
  add_three("momentum", sums.momentum, "Momentum", "x y z");
  add_three("angular_momentum", sums.angular_momentum, "Angular momentum", "x y z");
  add_three("radius", sums.radii, "Lagrangian radii, %", "10 50 90");
  observables.push_back({"peak_energy_error", clock.peak_energy_error, "", "at most"});
  observables.push_back({"g", params.g});
  if (units) {
    observables.insert(observables.end(), {{"unit_length_m", units->length},
                                           {"unit_mass_kg", units->mass},
                                           {"unit_time_s", units->length / units->speed}});
  }
  if (census.gas > 0) {
    observables.insert(observables.end(), {{"thermal_energy", sums.thermal, "Energy", "U"},
                                           {"radiated_energy", sums.radiated}});
  }
  return observables;
}

}  // namespace corpuscle::gravity
