#pragma once

#include <algorithm>
#include <cmath>

#include "base/stopwatch.hpp"
#include "scene/camera.hpp"

namespace corpuscle::app {

/// Carries the camera smoothly to a close view of a point, without turning it.
class CameraAnimation {
 public:
  /// `spacing` is the typical distance between the particles there.
  CameraAnimation(const scene::Camera& from, dvec3 target, double spacing)
      : from_(from), target_(target), half_height_(11 * spacing) {}

  bool has_landed() const { return has_landed_; }
  scene::Camera advance() {
    constexpr double duration_ms = 500;
    const double time = std::min(watch_.ms() / duration_ms, 1.0);
    const double eased = time * time * (3 - 2 * time);
    has_landed_ = time == 1;
    scene::Camera camera = from_;
    camera.target = glm::mix(from_.target, target_, eased);
    camera.distance *= std::pow(std::min(half_height_ / from_.half_height(), 1.0), eased);
    return camera;
  }

 private:
  scene::Camera from_;
  dvec3 target_;
  double half_height_;  ///< of the view at the end
  Stopwatch watch_;
  bool has_landed_ = false;
};

}  // namespace corpuscle::app
