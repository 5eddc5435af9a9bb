#pragma once

#include "app/panels/context.hpp"
#include "app/window/camera_animation.hpp"

namespace corpuscle::app {

/// The moves that the window makes to the scene's camera by itself: it fits a camera that has no
/// distance, and flies to a point.
class CameraControl {
 public:
  CameraControl(scene::Scene& scene, Notices& notices) : scene_(scene), notices_(notices) {}

  /// Starts or continues a flight. Any other move of the camera ends it.
  void fly(const UiRequests& requests);
  bool is_flying() const { return animation_.has_value(); }
  /// Gives the camera for a picture of this size. Until there is something to fit the view to, that
  /// is the camera of the last picture.
  const scene::Camera& aim(const scene::SceneEvaluator& evaluator, glm::ivec2 size);
  const scene::Camera& shown() const { return shown_; }

 private:
  void move(const scene::Camera& camera);

  scene::Scene& scene_;
  Notices& notices_;
  scene::Camera shown_;
  bool has_aimed_ = false;  ///< Whether `shown_` was ever the scene's camera.
  std::optional<CameraAnimation> animation_;
};

}  // namespace corpuscle::app
