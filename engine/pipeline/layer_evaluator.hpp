#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/stopwatch.hpp"
#include "base/task.hpp"
#include "pipeline/geometry_sink.hpp"
#include "pipeline/particle_chooser.hpp"

namespace corpuscle::pipeline {

struct LayerRequest {
  uint64_t id;
  const LayerKind* kind;
  Settings settings;
  FramePointer frame;  ///< or null, to leave the layer as it is for now
  std::shared_ptr<const ModifierChain> chain;
  std::vector<dvec3> images;  ///< the shifts of the periodic copies to draw
  bool is_visible = true;
};

/// What a layer's present result is, and what it cost.
struct LayerStatus {
  std::string error;
  Geometry geometry;

  double selecting_ms = 0;
  double building_ms = 0;
  std::shared_ptr<const LayerReport> report;
  /// With the columns that the layer added, if it got so far.
  FramePointer frame;
  std::optional<Range> colour_scale;
  molecule::ColourKey key;
  Array<uint32_t> chosen;
  std::exception_ptr failure;  ///< The exception whose message is `error`.
};

/// Keeps the results of layers up to date in a sink.
///
/// A layer is computed again only when its frame or settings have changed. GPU work that fits in a
/// frame of the window runs at once, straight into the sink. Longer work and all CPU work run as a
/// task, into private buffers, while the sink keeps the last result. Layers that are computed
/// together arrive together.
class LayerEvaluator {
 public:
  enum class Purpose { drawing, measuring };

  /// The sink must outlive it.
  LayerEvaluator(Backend& backend, GeometrySink& sink, Purpose purpose = Purpose::drawing);
  ~LayerEvaluator();

  /// Shows the result of a task that has ended.
  void collect();
  /// Shows the visible ones of these layers, and no others. With `wait`, all work is done before it
  /// returns, and `progress` can cancel it.
  void update(std::span<const LayerRequest> requests, bool wait, Progress* progress = nullptr);
  /// Whether a layer that is shown has left work running, so that its result will change.
  bool has_work_beside() const;
  /// The running task, if any. Cancelling it gives its layers an error until they change.
  Task* task() { return task_ ? &*task_ : nullptr; }

  /// Null for a layer that is not shown.
  const LayerStatus* status(uint64_t id) const;
  /// Changes whenever what is drawn does.
  uint64_t version() const { return version_; }
  /// The time that the latest results spent on mapping and copying.
  double sharing_ms() const { return sharing_ms_; }
  /// The particles and cells on show, for the camera to fit.
  void for_each_sphere(const std::function<void(dvec3, double)>& visit) const;

 private:
  struct LayerState;
  struct Job;

  void arrange(std::span<const LayerRequest> requests);
  void cancel_stale_task(std::span<const LayerRequest> requests);
  void publish();

  Backend& backend_;
  GeometrySink& sink_;
  Purpose purpose_;
  std::map<uint64_t, std::shared_ptr<LayerState>> states_;
  std::vector<uint64_t> visible_;
  std::vector<Job> jobs_;
  bool superseded_ = false;
  uint64_t version_ = 0;
  double sharing_ms_ = 0;
  std::optional<Task> task_;  // last, so that it ends before the jobs that it works on
};

}  // namespace corpuscle::pipeline
