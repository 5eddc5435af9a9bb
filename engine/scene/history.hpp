#pragma once

#include <deque>

#include "scene/scene.hpp"

namespace corpuscle {

/// The states that a scene has been in, to undo and redo by. Moves of the camera in a row are one
/// step.
class History {
 public:
  /// Call it between gestures. Gives whether the scene has changed by more than its camera.
  bool note(const Scene& scene);
  /// The state one step back or on, or null.
  const Scene::State* neighbour(int way) const;
  /// Once the scene has been restored to that state.
  void move(int way, const Scene& scene);

 private:
  static constexpr size_t most_states = 200;

  std::deque<Scene::State> states_;
  size_t present_ = 0;
  bool was_move_ = false;
};

}  // namespace corpuscle
