#pragma once

#include <list>
#include <mutex>

#include "pipeline/measurement.hpp"
#include "pipeline/simulation/simulation_source.hpp"
#include "scene/scene_evaluator.hpp"

namespace corpuscle {

/// A layer's measurement over its source, measured in the background. Of a simulation, it takes
/// frames as they are shown.
class Plot {
 public:
  Plot(const Scene& scene, const Scene::LayerItem& layer)
      : layer_(layer.id),
        measurement_(*layer.kind, layer.settings, scene.sources()[layer.source()].chain,
                     scene.backend()),
        series_(measurement_.empty_series()) {}

  uint64_t layer() const { return layer_; }
  const Measurement& measurement() const { return measurement_; }
  const TimeSeries& series() const { return series_; }
  /// Why it stopped short, if it did.
  const std::string& error() const { return error_; }
  bool is_busy() const { return task_.has_value(); }
  /// Takes what has been measured, and starts on whatever is left.
  void update(const FramePointer& shown);

 private:
  void measure(const FramePointer& frame, Progress& progress);
  void follow_run(const SimulationSource& run, const FramePointer& shown);

  uint64_t layer_;
  Measurement measurement_;
  TimeSeries series_;
  std::string error_;
  std::shared_ptr<const SimulationSource::Origin> origin_;  ///< of the run that the series is of
  std::mutex mutex_;
  TimeSeries fresh_;
  std::optional<Task> task_;  // last, so that it ends before the members that it uses
};

/// Those of a scene's visible layers.
class Plots {
 public:
  void update(const Scene& scene, const SceneEvaluator& evaluator);
  const std::list<Plot>& all() const { return plots_; }
  /// Those of a simulation, as notes for its checkpoint. Those of files are measured again.
  Checkpoint notes_on(Source& source) const;
  /// For each of its sources.
  std::vector<Checkpoint> notes_on(const Scene& scene) const;
  bool is_busy() const;

 private:
  std::list<Plot> plots_;
};

}  // namespace corpuscle
