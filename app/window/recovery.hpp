#pragma once

#include <filesystem>
#include <optional>

#include "base/task.hpp"
#include "scene/plots.hpp"

namespace corpuscle::app {

/// Keeps a copy of a window's scene and its runs, in a folder that is locked while the window
/// lives, and removed when it closes. So a folder that nobody locks was left by a crash.
class Recovery {
 public:
  Recovery(std::filesystem::path state_folder, Warn warn);
  ~Recovery();

  /// This window's folder, which is made when it is first needed.
  std::filesystem::path folder();
  void note_edit() { is_edited_ = true; }
  /// Starts a new copy in the background, if one is due.
  void keep(const scene::Scene& scene, const scene::Plots& plots);
  bool is_copying() const { return task_.has_value(); }
  /// How long until keep() has something to do, if it will.
  std::optional<double> due_in_ms(const scene::Scene& scene) const;
  /// Waits until the copy is up to date. Gives whether there is one.
  bool keep_now(const scene::Scene& scene, const scene::Plots& plots);

  /// The scene that a crash left, or an empty path.
  std::filesystem::path left_scene() const;
  void discard_left_scene();
  /// Called once the recovered scene is open. Its checkpoints stay until the window closes.
  void adopt_left_scene();

 private:
  struct Folder {
    std::filesystem::path path;
    int lock = -1;

    bool take(const std::filesystem::path& wanted);
    void release(bool removes);
  };

  void start_copy(const scene::Scene& scene, const scene::Plots& plots);
  void finish_copy();
  /// Removes the recovered scene once this window has its own copy, so that it is not offered
  /// again.
  void retire_adopted_scene() const;

  std::filesystem::path state_folder_;
  Warn warn_;
  Folder own_;
  Folder left_;
  Folder adopted_;
  bool is_edited_ = false;
  uint64_t kept_states_ = 0;  ///< the sum of the runs' state numbers in the copy
  Stopwatch age_;
  Stopwatch since_copy_;
  std::atomic<double> copy_ms_ = 0;
  std::optional<Task> task_;
};

}  // namespace corpuscle::app
