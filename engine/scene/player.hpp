#pragma once

#include <optional>

#include "scene/scene.hpp"

namespace corpuscle::scene {

/// Moves a scene's timeline as time passes.
class Player {
 public:
  static bool is_playing(const Scene& scene) {
    return scene.timeline().toggle("playing") && scene.frame_count() > 1;
  }

  /// The next step, if it is due at `now_ms`. Call it only once the present frame is drawn.
  std::optional<Edit> step(const Scene& scene, double now_ms);
  double due_ms() const { return due_ms_; }
  /// The next step's size and direction.
  int64_t stride(const Scene& scene) const;

 private:
  double due_ms_ = 0;
  bool backward_ = false;
};

}  // namespace corpuscle::scene
