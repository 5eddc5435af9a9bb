#include "md/source/observables.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace corpuscle::md {
namespace {

double volume_of(dvec3 box) {
  return box.x * box.y * box.z;
}

}  // namespace

MdObserver::MdObserver(const Fluid& fluid, const Params& params, const MdHistory& history)
    : fluid_(fluid), params_(params), history_(history), type_counts_(fluid.type_count) {
  for (const uint32_t type : fluid.types) ++type_counts_[type];
}

double MdObserver::temperature(const MdSums& sums) const {
  return sums.twice_kinetic / (3 * atoms() - 3);
}

double MdObserver::pressure(const MdSums& sums) const {
  return (sums.twice_kinetic + sums.virial) / (3 * volume_of(history_.box));
}

pipeline::Observables MdObserver::observables(const MdSums& sums, int64_t at, bool has_settled,
                                              size_t molecules) const {
  const MdMeans& means = history_.means;
  const double samples = std::max(means.samples, 1.0);
  const double potential = sums.pair_energy + sums.bond_energy;
  const dvec3 drift = sums.travel / atoms();
  const dvec2 tail = tail_terms();
  pipeline::Observables observables{
      {"step", static_cast<double>(at)},
      {"time", history_.clock.time_at(at)},
      {"energy", potential + sums.twice_kinetic / 2, "Energy", "E"},
      {"kinetic_energy", sums.twice_kinetic / 2, "Energy", "K"},
      {"potential_energy", potential, "Energy", "U"},
      {"pair_energy", sums.pair_energy},
      {"bond_energy", sums.bond_energy},
      {"temperature", temperature(sums), "Temperature"},
      {"pressure", pressure(sums), "Pressure"},
      {"density", atoms() / volume_of(history_.box)},
      {"msd",
       has_settled ? std::max(sums.travel_squared / atoms() - glm::dot(drift, drift), 0.0) : 0,
       "Mean squared displacement"},
      {"momentum", glm::length(sums.momentum), "", "Momentum"},
      {"largest_force", sums.largest_force, "", "Largest force"},
      {"mean_temperature", means.temperature / samples},
      {"mean_potential_energy", means.potential_energy / samples},
      {"mean_pressure", means.pressure / samples},
      {"tail_energy", tail.x},
      {"tail_pressure", tail.y}};
  if (molecules > 0)
    observables.push_back({"radius_of_gyration",
                           std::sqrt(sums.gyration_squared / static_cast<double>(molecules)),
                           "Radius of gyration"});
  return observables;
}

void MdObserver::add_sample(System& system, MdMeans& means) const {
  const MdSums sums = system.sums();
  means.samples += 1;
  means.temperature += temperature(sums);
  means.potential_energy += sums.pair_energy + sums.bond_energy;
  means.pressure += pressure(sums);
  std::ranges::transform(means.rdf, sample_rdf(system), means.rdf.begin(), std::plus<>());
}

pipeline::Curve MdObserver::mean_rdf(System& system) const {
  const MdMeans& means = history_.means;
  pipeline::Curve curve{"g(r)", "r", "g", {}, means.samples > 0 ? means.rdf : sample_rdf(system)};
  for (size_t bin = 0; bin < rdf_bins; ++bin) {
    curve.x.push_back((static_cast<double>(bin) + 0.5) * rdf_range() / rdf_bins);
    curve.y[bin] /= std::max(means.samples, 1.0);
  }
  return curve;
}

double MdObserver::rdf_range() const {
  return std::min(
      {4 * params_.smallest_sigma(), history_.box.x / 2, history_.box.y / 2, history_.box.z / 2});
}

std::vector<double> MdObserver::sample_rdf(System& system) const {
  std::vector<double> values = system.count_pairs(rdf_range(), history_.step / sample_interval);
  const double unit = 4 * std::numbers::pi / 3 * std::pow(rdf_range() / rdf_bins, 3) *
                      (atoms() - 1) / volume_of(history_.box);
  for (size_t bin = 0; bin < rdf_bins; ++bin)
    values[bin] /= unit * static_cast<double>(3 * bin * (bin + 1) + 1);
  return values;
}

dvec2 MdObserver::tail_terms() const {
  const double volume = volume_of(history_.box);
  dvec2 sums(0);
  for (size_t k = 0; k < params_.pairs.size(); ++k) {
    const double cube = std::pow(params_.pairs[k].y / params_.cutoff, 3);
    const double strength = type_counts_[k / fluid_.type_count] *
                            type_counts_[k % fluid_.type_count] * params_.pairs[k].x *
                            std::pow(params_.pairs[k].y, 3) * cube;
    sums += strength * dvec2(cube * cube / 3 - 1, (4 * cube * cube / 3 - 2) / volume);
  }
  return sums * (8 * std::numbers::pi / 3 / volume);
}

}  // namespace corpuscle::md
