#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/task.hpp"
#include "pipeline/layer.hpp"
#include "render/camera.hpp"
#include "render/passes/compute_rasteriser.hpp"

namespace corpuscle {

/// Keeps what layers draw up to date in OpenGL, on the thread that owns OpenGL.
///
/// A layer is computed again only when its frame or settings have changed. GPU work that fits in a
/// frame runs at once, straight into OpenGL's buffers. Longer work and all CPU work run as a task,
/// into private buffers, while the last result stays drawn. Layers computed together appear
/// together.
class LayerEvaluator {
 public:
  struct Request {
    uint64_t id;
    const LayerKind* kind;
    Settings settings;
    FramePointer frame;
    std::shared_ptr<const ModifierChain> chain;
  };

  /// Of what a layer shows now.
  struct Status {
    std::string error;
    Geometry geometry;
    size_t particles = 0;
    double selecting_ms = 0;
    double building_ms = 0;
    std::shared_ptr<const LayerReport> report;
    /// With the columns that the layer added, if it got so far.
    FramePointer frame;
    std::optional<Range> colour_scale;
    ColourKey key;
    Array<uint32_t> chosen;
  };

  explicit LayerEvaluator(Backend& backend);
  ~LayerEvaluator();

  /// Shows the result of a task that has ended.
  void collect();
  /// Shows the visible ones of these layers, and no others. With `wait`, all work is done before it
  /// returns, and `progress` can cancel it.
  void update(std::span<const Request> requests, bool wait, Progress* progress = nullptr);
  /// Whether a layer that is shown has left work running, so that its result will change.
  bool has_work_beside() const;
  /// The running task, if any. Cancelling it gives its layers an error until they change.
  Task* task() { return task_ ? &*task_ : nullptr; }

  const std::vector<const Drawable*>& drawables() const { return drawables_; }
  /// Null for a layer that is not shown.
  const Status* status(uint64_t id) const;
  /// Changes whenever what is drawn does.
  uint64_t version() const { return version_; }
  /// The time that the latest results spent on mapping and copying.
  double sharing_ms() const { return sharing_ms_; }
  std::string_view route() const { return bridge_->route(); }
  ComputeRasteriser& compute_rasteriser() { return compute_rasteriser_; }
  /// The particles and cells on show, for the camera to fit.
  void for_each_sphere(const std::function<void(dvec3, double)>& visit) const;

 private:
  struct LayerState;
  struct Job;

  void arrange(std::span<const Request> requests);
  void cancel_stale_task(std::span<const Request> requests);
  void publish();

  Backend& backend_;
  std::unique_ptr<GlBridge> bridge_;
  ComputeRasteriser compute_rasteriser_{backend_, *bridge_};
  std::map<uint64_t, std::shared_ptr<LayerState>> states_;
  std::vector<const Drawable*> drawables_;
  std::vector<Job> jobs_;
  bool superseded_ = false;
  uint64_t version_ = 0;
  double sharing_ms_ = 0;
  std::optional<Task> task_;  // last, so that it ends before the jobs that it works on
};

}  // namespace corpuscle
