#pragma once

#include <map>
#include <optional>

#include "pipeline/layer_evaluator.hpp"
#include "scene/scene.hpp"

namespace corpuscle {

/// Carries the timeline's frame from each source of a scene to its layers on a stage.
class SceneEvaluator {
 public:
  /// What layers are getting from a source.
  struct SourceStatus {
    FramePointer frame;
    std::string error;  ///< why the timeline's frame could not be read
    double waiting_ms = 0;
    std::shared_ptr<const ModifierChain> chain;  ///< that the frame is of
  };

  SceneEvaluator(Backend& backend, GeometrySink& sink) : layers_(backend, sink) {}

  /// Without `wait`, a frame that is still being read leaves the one before it in place.
  /// `stride` is how the timeline is expected to move next. `progress` can cancel the waiting.
  void update(const Scene& scene, int64_t stride, bool wait, Progress* progress = nullptr);
  /// Whether what is drawn is not yet what the scene says.
  bool busy() { return reading_ || layers_.task() != nullptr; }

  LayerEvaluator& layers() { return layers_; }
  const LayerEvaluator& layers() const { return layers_; }
  /// Null until the source has been through update().
  const SourceStatus* source_status(uint64_t source_id) const;

  /// Throws the first error of a source or a layer.
  void expect_success(const Scene& scene) const;
  /// The scene's camera, moved to fit what is drawn. Nothing if nothing is, or a layer is yet to
  /// come.
  std::optional<Camera> fitted_camera(const Scene& scene, double width_over_height) const;

 private:
  struct SourceCursor {
    SourceStatus status;
    std::weak_ptr<Source> source;
    std::weak_ptr<const ModifierChain> chain;
    size_t index = 0;
    std::optional<Stopwatch> waiting;
    uint64_t revision = 0;
  };

  void advance(SourceCursor& cursor, const Scene::SourceItem& item, size_t index, int64_t stride,
               bool wait);

  std::map<uint64_t, SourceCursor> cursors_;
  bool reading_ = false;
  LayerEvaluator layers_;
};

}  // namespace corpuscle
