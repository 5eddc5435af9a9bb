#pragma once

#include <list>
#include <mutex>

#include "pipeline/measurement.hpp"
#include "pipeline/simulation/simulation_source.hpp"
#include "scene/scene_evaluator.hpp"

namespace corpuscle::scene {

/// A number over the frames of its source, measured in the background. Of a simulation, it takes
/// frames as they are shown.
class Plot {
 public:
  Plot(const pipeline::Plotted& plotted, Backend& backend)
      : measurement_(plotted, backend), series_(measurement_.empty_series()) {}

  const pipeline::Plotted& plotted() const { return measurement_.plotted(); }
  const pipeline::TimeSeries& series() const { return series_; }
  /// Why it stopped short, if it did.
  const std::string& error() const { return error_; }
  bool is_busy() const { return task_.has_value(); }
  /// Takes what has been measured, and starts on whatever is left.
  void update(const pipeline::SimulationSource* run, const FramePointer& shown);

 private:
  void measure(const FramePointer& frame, Progress& progress);
  void start_measuring(const FramePointer& frame);
  void follow_run(const pipeline::SimulationSource& run, const FramePointer& shown);

  pipeline::Measurement measurement_;
  pipeline::TimeSeries series_;
  std::string error_;
  std::shared_ptr<const pipeline::SimulationSource::Origin>
      origin_;  ///< of the run that the series is of
  std::mutex mutex_;
  pipeline::TimeSeries fresh_;
  std::optional<Task> task_;  // last, so that it ends before the members that it uses
};

/// The plots that a scene asks for.
class Plots {
 public:
  void update(const Scene& scene, const SceneEvaluator& evaluator);
  const std::list<Plot>& all() const { return plots_; }
  /// A simulation's plots, as notes for its checkpoint. The plots of files are measured again.
  io::Checkpoint notes_on(const pipeline::SimulationSource& run) const;
  /// The same notes for each of a scene's sources.
  std::vector<io::Checkpoint> notes_on(const Scene& scene) const;
  bool is_busy() const;

 private:
  std::list<Plot> plots_;
};

}  // namespace corpuscle::scene
