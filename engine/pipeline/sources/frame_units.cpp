#include <algorithm>
#include <numeric>

#include "molecule/attributes.hpp"
#include "pipeline/sources/matter.hpp"

namespace corpuscle::pipeline {

Units fluid_units(double sigma, bool has_types) {
  const Assignment colouring{"colour_by", has_types ? "type" : "single"};
  return {.length = "σ",
          .time = "τ",
          .boltzmann = 1,
          .typical_spacing = spacing_in_sigmas * sigma,
          .matter = Matter::fluid,
          .layer_defaults = {{"spheres", {colouring}},
                             {"polyhedra", {colouring}},
                             {"bonds", {{"colour_by", "chain"}, {"radius", 0.3 * sigma}}},
                             {"surface", {colouring, {"wrap", true}}},
                             {"ils",
                              {{"probe", "self"},
                               {"around", "cell"},
                               {"temperature", 0.0},
                               {"cutoff", 0.0},
                               {"res", 0.4 * sigma},
                               {"most_sites", int64_t{0}},
                               {"level", 0.0},
                               {"deep_level", -4.0}}}}};
}

std::optional<Units> saved_fluid_units(const Frame& frame) {
  const NumberColumn* sigmas = frame.column("sigma");
  const NumberColumn* types = frame.column("type");
  if (frame.cutoff <= 0 || frame.count() == 0 || sigmas == nullptr) return std::nullopt;
  const double sigma = std::ranges::min(sigmas->values.host());
  if (sigma <= 0) return std::nullopt;
  return fluid_units(sigma, types != nullptr && std::ranges::max(types->values.host()) > 1);
}

Units particle_units(const Frame& frame) {
  const std::span<const float> radii = frame.column("radius")->values.host();
  const double mean = std::accumulate(radii.begin(), radii.end(), 0.0) / radii.size();
  if (!(mean > 1e-8)) return {};
  const Assignment colouring{"colour_by", frame.column("type") != nullptr ? "type" : "single"};
  return {.length = "",
          .time = "",
          .boltzmann = 1,
          .typical_spacing = 0.6 * mean,
          .layer_defaults = {{"spheres", {colouring}},
                             {"polyhedra", {colouring}},
                             {"bonds", {colouring, {"radius", 0.5 * mean}}},
                             {"surface", {colouring}}}};
}

Units units_of(const Frame& frame, bool has_only_types) {
  if (molecule::find_text(frame, "component") != nullptr &&
      !molecule::has_elements(*frame.topology)) {  // bodies, as a run of gravity writes them
    Bodies bodies;
    bodies.append(frame.count(), Component::stars);
    std::ranges::copy(frame.positions.host(), bodies.positions.begin());
    return body_units(bodies.half_mass_radius());
  }
  if (const std::optional<Units> reduced = saved_fluid_units(frame)) return *reduced;
  if (is_monolayer(frame) || is_solid_tissue(frame)) return tissue_units(frame);
  return has_only_types ? particle_units(frame) : Units();
}

}  // namespace corpuscle::pipeline
