#include "base/strings.hpp"
#include "pipeline/maps/frame_sampler.hpp"
#include "pipeline/maps/map_report.hpp"

namespace corpuscle::pipeline {

void IlsAverage::reset(const IlsPlan& plan) {
  const std::scoped_lock lock(mutex_);
  average_.reset(plan.options.lattice, static_cast<int>(plan.settings.integer("blocks")),
                 plan.options.max_energy);
  subject_ = plan.subject();
  covers_cell_ = plan.covers_cell;
}

size_t IlsAverage::frames() const {
  const std::scoped_lock lock(mutex_);
  return average_.frames();
}

bool IlsAverage::has(size_t place) const {
  const std::scoped_lock lock(mutex_);
  return average_.has(place);
}

void IlsAverage::add(size_t place, const Buffer<float>& energies,
                     const molecule::AtomValues::Account& account) {
  const std::scoped_lock lock(mutex_);
  average_.add(place, energies.data());
  account_ = account;
}

void IlsAverage::gather(Communicator& ranks) {
  const std::scoped_lock lock(mutex_);
  average_.gather(ranks);
}

MapReport IlsAverage::report(const LayerInput& input, const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  MapReport report;
  report.map = average_.result();
  report.subject = subject_;
  report.unit = EnergyUnit::of(input.settings);
  if (input.chain) report.length_unit = input.chain->source().units().length;
  report.notes = account_.notes;
  report.notes.insert(report.notes.begin(), account_.summary);
  report.warnings = account_.warnings;
  const bool is_fitted = input.chain && input.chain->alignment() != nullptr;
  if (is_fitted) {
    report.notes.push_back(
        text("Frames are fitted on {}.", excerpt(input.chain->alignment()->selection)));
  } else if (report.map.frames > 1 && input.chain && !covers_cell_) {
    report.notes.emplace_back("Frames are averaged as stored, without a fit.");
  }
  analyse_map(report, input.settings, input.frame, input.particles.indices.host(), progress);
  if (!report.path.empty() && report.saddle().energy >= input.settings.as_float("max_energy")) {
    report.warnings.emplace_back(
        "The path crosses voxels at the highest energy (max_energy). No open route exists in these "
        "frames, so that part of the path is arbitrary.");
  }
  report.convergence = average_.convergence(report.deepest_voxel);
  // The cell of a fitted frame turns, and the region does not.
  if (covers_cell_ && !is_fitted)
    report.excess_chemical_potential = report.convergence.back().region;
  return report;
}

}  // namespace corpuscle::pipeline
