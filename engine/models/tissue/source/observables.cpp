#include "tissue/source/observables.hpp"

#include <algorithm>
#include <cmath>

#include "tissue/source/parameters.hpp"

namespace corpuscle::tissue {
namespace {

double ratio(double over, double under) {
  return under > 0 ? over / under : 0;
}

const char* title_if(bool is_plotted, const char* title) {
  return is_plotted ? title : "";
}

}  // namespace

double shear_stress_of(const TissueSums& sums) {
  return ratio(sums.shear_virial, sums.area);
}

pipeline::Observables tissue_observables(const PassedStep& now, const TissueState& start,
                                         const TissueHistory& history, const Settings& settings,
                                         const Params& params) {
  const TissueSums& sums = now.sums;
  const TissueClock& clock = now.clock;
  const int dimensions = start.tissue.box.dimensions();
  const double time = history.times.time_at(clock.step);
  const auto cells = static_cast<double>(now.cells);
  const double elapsed =
      clock.step < settings.integer("settle") ? 0 : time - history.measured_since;
  const dvec3 drift = sums.travel / std::max(sums.free_cells, 1.0);
  const double msd =
      elapsed > 0
          ? std::max(ratio(sums.travel_squared, sums.free_cells) - glm::dot(drift, drift), 0.0)
          : 0;
  const double diffusion = ratio(msd, 2 * dimensions * elapsed);
  const double alone = params.dynamics == Dynamics::brownian
                           ? params.mobility * params.temperature
                           : ratio(ratio(sums.v0_squared, sums.free_cells),
                                   dimensions * (dimensions - 1) * params.dr);
  const bool is_sheared = params.is_flowing() || now.strain != 0;
  const bool aligns = params.self_alignment != 0 || params.vicsek_alignment != 0;
  pipeline::Observables all{
      {"step", static_cast<double>(clock.step)},
      {"time", time},
      {"cells", cells},
      {"potential_energy", sums.energy, "Energy"},
      {"shape_index", sums.shape_index / cells, "Shape index", "mean"},
      {"target_shape_index", sums.p0 / cells, "Shape index", "target"},
      {"msd", msd, "Mean squared displacement"},
      {"diffusion", diffusion},
      {"effective_diffusion", ratio(diffusion, alone), "Effective diffusion"},
      {"psi6", glm::length(sums.psi6) / cells, "Order ψ6", "global"},
      {"local_psi6", sums.local_psi6 / cells, "Order ψ6", "local"},
      {"exchange_rate", ratio(static_cast<double>(clock.gained_neighbours) / 2, cells * elapsed),
       "Exchanges for each cell and time"},
      {"border", sums.border, title_if(start.types > 1, "Border between types")},
      {"largest_force", sums.largest_force, "", "Largest force"},
      {"limited_moves", static_cast<double>(clock.limited_moves)},
      {"flocking_order", ratio(glm::length(sums.polarity), sums.free_cells),
       title_if(aligns, "Flocking order")},
      {"strain", now.strain},
      {"shear_stress", shear_stress_of(sums), title_if(is_sheared, "Shear stress"), "", "strain"},
      {"mean_shear_stress", ratio(history.stress_samples.x, history.stress_samples.y)},
      {"stress_xx", ratio(sums.normal_virial.x, sums.area)},
      {"stress_yy", ratio(sums.normal_virial.y, sums.area)}};
  if (is_vertex_model(settings)) {
    all.insert(all.end(), {{"max_force", sums.largest_force},
                           {"rms_force", std::sqrt(sums.mean_squared_force)}});
  } else if (dimensions == 2) {
    all.push_back({"free_edge", sums.free_length, title_if(params.radius > 0, "Free edge")});
  } else {
    std::erase_if(all,
                  [](const pipeline::Observable& each) { return each.name.ends_with("psi6"); });
    all.push_back({"stress_zz", ratio(sums.normal_virial.z, sums.area)});
  }
  return all;
}

}  // namespace corpuscle::tissue
