#pragma once

#include <deque>

#include "scene/run_keeper.hpp"

namespace corpuscle::scene {

/// The states that a scene has been in, to undo and redo by. Moves of the camera in a row are one
/// step.
class History {
 public:
  /// Call it between gestures, with the runs that were discarded or changed since the last call.
  /// Gives whether the scene has changed by more than its camera.
  bool note(const Scene& scene, KeptRuns runs = {});
  /// The state one step back or on, or null.
  const Scene::State* neighbour(int way) const;
  /// The runs that belong to that state, where they differ from the present ones.
  const KeptRuns& runs_of_neighbour(int way) const;
  /// Once the scene has been restored to that state, with the runs that this replaced.
  void move(int way, const Scene& scene, KeptRuns runs = {});

 private:
  struct Step {
    Scene::State state;
    /// Those on whichever side of the step from the state before this one the scene is not.
    KeptRuns runs;
  };

  void forget_oldest();

  std::deque<Step> steps_;
  size_t present_ = 0;
  bool was_move_ = false;
};

}  // namespace corpuscle::scene
