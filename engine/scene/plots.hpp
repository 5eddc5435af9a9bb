#pragma once

#include <list>
#include <mutex>

#include "pipeline/gauge.hpp"
#include "pipeline/simulation/live_source.hpp"
#include "scene/pipeline.hpp"

namespace corpuscle {

/// A layer's gauge over its source, measured in the background. Of a simulation, it takes frames as
/// they are shown.
class Plot {
 public:
  Plot(const Scene& scene, const Scene::LayerItem& layer)
      : layer_(layer.id),
        gauge_(*layer.kind, layer.settings, scene.sources()[layer.source()].series,
               scene.backend()),
        trace_(gauge_.empty_trace()) {}

  uint64_t layer() const { return layer_; }
  const Gauge& gauge() const { return gauge_; }
  const Trace& trace() const { return trace_; }
  /// Why it stopped short, if it did.
  const std::string& error() const { return error_; }
  bool is_busy() const { return task_.has_value(); }
  /// Takes what has been measured, and starts on whatever is left.
  void update(const FramePointer& shown);

 private:
  void measure(const FramePointer& frame, Progress& progress);
  void follow_run(const LiveSource& run, const FramePointer& shown);

  uint64_t layer_;
  Gauge gauge_;
  Trace trace_;
  std::string error_;
  std::shared_ptr<const LiveSource::Origin> origin_;  ///< of the run that the trace is of
  std::mutex mutex_;
  Trace fresh_;
  std::optional<Task> task_;  // last, so that it ends before the members that it uses
};

/// Those of a scene's visible layers.
class Plots {
 public:
  void update(const Scene& scene, const Pipeline& pipeline);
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
