#pragma once

#include <optional>

#include "scene/scene.hpp"

namespace corpuscle::scene {

/// Moves a scene's timeline as time passes.
class Player {
 public:
  /// Whether frames are advancing. It is false while the timeline only waits for a slow job.
  static bool is_playing(const Scene& scene);
  /// The step to a job's newest frame, if the timeline plays and follows one.
  static std::optional<Edit> catch_up(const Scene& scene);

  /// The next step, if it is due at `now_ms`. Call it only once the present frame is drawn.
  std::optional<Edit> step(const Scene& scene, double now_ms);
  double due_ms() const { return due_ms_; }
  /// The next step's size and direction.
  int64_t stride(const Scene& scene) const;

 private:
  double due_ms_ = 0;
  bool backward_ = false;
  bool is_live_ = false;  ///< Whether the last step followed a job that was attached.
};

}  // namespace corpuscle::scene
