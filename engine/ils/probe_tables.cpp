
#include "base/error.hpp"
#include "ils/binned_sampler.hpp"

namespace corpuscle::ils {

void ProbeTables::update(const IlsOptions& options) {
  if (options_ == options) return;
  options_.reset();
  const Probe& probe = options.probe;
  const std::vector<dvec3> poses = probe_poses(probe, options.orient);
  const size_t orientations = poses.size() / probe.size();

  // Atoms with an epsilon of 0 count toward the probe's centroid, but are not sites.
  std::vector<ProbeSite> sites;
  std::vector<vec4> offsets;
  dvec3 sum(0);
  double squares = 0;
  double rmin_halves = 0;
  float farthest = 0;
  for (size_t atom = 0; atom < probe.size(); ++atom) {
    if (probe[atom].epsilon == 0) continue;
    sites.push_back({static_cast<float>(std::sqrt(probe[atom].epsilon) / options.thermal_energy),
                     static_cast<float>(probe[atom].rmin_half),
                     static_cast<float>(glm::length(poses[atom]))});
    for (size_t i = 0; i < orientations; ++i)
      offsets.emplace_back(poses[i * probe.size() + atom], 0);
    sum += poses[atom];
    squares += glm::dot(poses[atom], poses[atom]);
    rmin_halves += probe[atom].rmin_half;
    farthest = std::max(farthest, sites.back().distance);
  }
  if (sites.empty()) fail("The probe has no atom with an epsilon other than 0.");

  // A site's share of the far field is its attraction to an atom of the probe's own mean size.
  const auto count = static_cast<double>(sites.size());
  float shares = 0;
  float summed_root_epsilon = 0;
  float widest_rmin_half = 0;
  for (ProbeSite& site : sites) {
    site.share = site.root_epsilon * std::pow(1 + site.rmin_half * count / rmin_halves, 6);
    shares += site.share;
    summed_root_epsilon += site.root_epsilon;
    widest_rmin_half = std::max(widest_rmin_half, site.rmin_half);
  }
  for (ProbeSite& site : sites) site.share /= shares;
  sites_.upload(sites);
  offsets_.upload(offsets);

  const dvec3 centroid = sum / count;
  const double spacing = options.lattice.steps[0].x;
  const double farthest_sample = std::sqrt(3.0) / 2 * spacing * (1 - 1.0 / options.subres);
  insertion_ = {.lattice = options.lattice,
                .spacing = static_cast<float>(spacing),
                .subres = options.subres,
                .cutoff = static_cast<float>(options.cutoff),
                .site_count = static_cast<int>(sites.size()),
                .orientations = static_cast<int>(orientations),
                .sites = sites_.data(),
                .offsets = offsets_.data(),
                .extent = static_cast<float>(farthest_sample + farthest),
                .site_variance = static_cast<float>(squares / count - glm::dot(centroid, centroid)),
                .centroid_distance = static_cast<float>(glm::length(centroid)),
                .summed_root_epsilon = summed_root_epsilon,
                .widest_rmin_half = widest_rmin_half,
                .has_twin_sites = sites.size() == 2 && sites[0].rmin_half == sites[1].rmin_half &&
                                  sites[0].root_epsilon == sites[1].root_epsilon};
  options_ = options;
}

float ProbeTables::clash_energy(float largest_root_epsilon) const {
  // Close-packed atoms attract with 17 of their wells, and a protein with 30 of its mean ones.
  constexpr float wells = 60;
  // Terms this far above the cap are too small to move a voxel that is under it.
  constexpr float negligible = 6;
  return static_cast<float>(options_->max_energy) + negligible +
         wells * insertion_.summed_root_epsilon * largest_root_epsilon;
}

}  // namespace corpuscle::ils
