#pragma once

#include <deque>
#include <filesystem>
#include <list>
#include <map>

#include "scene/plots.hpp"

namespace corpuscle::scene {

// Runs that an edit would have discarded, which are kept on disk for Undo.

/// By the ids of their sources.
using KeptRuns = std::map<uint64_t, std::shared_ptr<const pipeline::KeptRun>>;

/// Sets a scene's runs aside before they are reset, restarted, removed or changed by the brush.
class RunKeeper {
 public:
  /// `folder` gives a place for the checkpoints.
  RunKeeper(const Plots& plots, std::function<std::filesystem::path()> folder)
      : plots_(plots), folder_(std::move(folder)) {}

  /// For an edit that is about to change a run. Gives whether that run is discarded.
  bool before(const Edit& edit, const Scene& scene);
  /// Keeps all that have left their start, and gives whether any has.
  bool keep_all(const Scene& scene);
  /// Keeps those that have left the scene since the last call, and gives whether any has. Call it
  /// before the plots are updated.
  bool watch(const Scene& scene);
  /// The runs that were kept since the last call. For each source, it is the earliest one.
  KeptRuns take() { return std::exchange(kept_, {}); }
  /// Once `restore` has changed the scene, puts `runs` in place of its own, and gives those.
  KeptRuns exchange(Scene& scene, const KeptRuns& runs, const std::function<void()>& restore);
  /// Whether any is still being written.
  bool is_busy() const { return !leaving_.empty(); }

 private:
  void keep(uint64_t id, const std::shared_ptr<pipeline::SimulationSource>& source);

  const Plots& plots_;
  std::function<std::filesystem::path()> folder_;
  std::map<uint64_t, std::shared_ptr<pipeline::SimulationSource>> watched_;
  std::list<std::shared_ptr<pipeline::SimulationSource>> leaving_;
  KeptRuns kept_;
  uint64_t next_number_ = 0;
};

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
  /// Call it once the scene has been restored to neighbour(way). `runs` are those that were
  /// replaced.
  void move(int way, const Scene& scene, KeptRuns runs = {});

 private:
  struct Step {
    Scene::State state;
    /// The runs to swap in when crossing between the previous state and this one: the earlier runs
    /// while the step is done, and the later ones while it is undone.
    KeptRuns runs;
  };

  void forget_oldest();

  std::deque<Step> steps_;
  size_t present_ = 0;
  bool was_move_ = false;
};

}  // namespace corpuscle::scene
