// What the window plots of a run, and the settings that changed along it.
#pragma once

#include "pipeline/simulation/simulation.hpp"

namespace corpuscle::pipeline {

/// A log has a column for each setting that changed in its run, whose name starts with this.
constexpr std::string_view setting_prefix = "set_";

struct SettingChange {
  int64_t step;  ///< The last step that was taken with the earlier value.
  std::string name;
  std::string before;
  std::string after;
};

/// The differences between two settings, among the parameters that act on a running simulation.
std::vector<SettingChange> setting_changes(const Settings& before, const Settings& after,
                                           int64_t step);

/// Whether a checkpoint's note holds a plot.
bool is_plot_note(std::string_view name);

struct SimulationLog {
  Observables latest;
  Observables audit;
  Curve curve;
  /// A column for each observable. A long run is thinned evenly.
  std::vector<std::vector<double>> history;
  std::vector<SettingChange> changes;
  double step_ms = 0;
  /// Why the latest stroke changed nothing, if it was refused.
  std::string refusal;

  /// Starts with the plots in a checkpoint's notes, if it has any, and then the observables.
  void start(Observables observables, const io::Checkpoint& notes);
  /// Takes the observables after one more frame.
  void add(Observables observables);
  void add(const SettingChange& change);
  void add_notes(io::Checkpoint& notes) const;
  void write_csv(io::OutputFile& file) const;

  uint64_t frames = 0;
  uint64_t frames_a_row = 1;
};

}  // namespace corpuscle::pipeline
