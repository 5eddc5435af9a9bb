#pragma once

#include <map>
#include <optional>

#include "pipeline/layer_evaluator.hpp"
#include "scene/scene.hpp"
#include "scene/source_cursor.hpp"

namespace corpuscle::scene {

/// Carries the timeline's frame from each source of a scene, through its modifiers and layers, to a
/// sink.
class SceneEvaluator {
 public:
  SceneEvaluator(Backend& backend, pipeline::GeometrySink& sink) : layers_(backend, sink) {}

  /// Without `wait`, a frame that is still being read leaves the one before it in place.
  /// `stride` is how the timeline is expected to move next. `progress` can cancel the waiting.
  void update(const Scene& scene, int64_t stride, bool wait, Progress* progress = nullptr);
  /// Whether what is drawn is not yet what the scene says.
  bool busy() { return reading_ || layers_.task() != nullptr; }
  /// Whether a modifier is summing frames, or has results that no update() has taken yet.
  bool is_summing() const { return is_summing_; }

  /// The work that runs beside the window, if any.
  Task* task();

  pipeline::LayerEvaluator& layers() { return layers_; }
  const pipeline::LayerEvaluator& layers() const { return layers_; }
  /// Null until the source has been through update().
  const SourceStatus* source_status(uint64_t source_id) const;

  /// Throws the first error of a source or a layer.
  void expect_success(const Scene& scene) const;
  /// The scene's camera, moved to fit what is drawn, or its zoom_to. Empty if nothing is drawn, or
  /// a visible layer has no result yet.
  std::optional<Camera> fitted_camera(const Scene& scene, double width_over_height) const;

 private:
  std::map<uint64_t, SourceCursor> cursors_;
  bool reading_ = false;
  bool is_summing_ = false;
  pipeline::LayerEvaluator layers_;
};

}  // namespace corpuscle::scene
