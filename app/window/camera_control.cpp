#include "app/window/camera_control.hpp"

namespace corpuscle::app {

void CameraControl::fly(const UiRequests& requests) {
  if (contains(requests.edits, "camera", &Edit::target)) animation_.reset();
  if (requests.fly_to) animation_.emplace(shown_, requests.fly_to->point, requests.fly_to->spacing);
  if (!animation_) return;
  move(animation_->advance());
  if (animation_->has_landed()) animation_.reset();
}

const scene::Camera& CameraControl::aim(const scene::SceneEvaluator& evaluator, glm::ivec2 size) {
  if (scene_.camera().number("distance") == 0) {
    std::optional<scene::Camera> fitted;
    if (!notices_.attempt(
            [&] { fitted = evaluator.fitted_camera(scene_, 1.0 * size.x / size.y); })) {
      fitted = scene::camera_of(scene_.camera());
      fitted->distance = has_aimed_ ? shown_.distance : 0;
    }
    if (fitted) move(*fitted);
  }
  if (scene_.camera().number("distance") == 0) return shown_;
  has_aimed_ = true;
  return shown_ = scene::camera_of(scene_.camera());
}

void CameraControl::move(const scene::Camera& camera) {
  notices_.attempt([&] { scene_.apply(scene::move_camera(camera)); });
}

}  // namespace corpuscle::app
