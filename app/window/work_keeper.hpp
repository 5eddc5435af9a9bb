#pragma once

#include "app/panels/context.hpp"
#include "app/window/io_queue.hpp"
#include "app/window/recovery.hpp"
#include "scene/history.hpp"

namespace corpuscle::app {

/// Sees to it that a window loses no work. It holds the history for undo, the runs that edits have
/// discarded and the copy for recovery, and it lets the window close only when no run is unsaved.
class WorkKeeper {
 public:
  WorkKeeper(const scene::Scene& scene, const scene::Plots& plots, Notices& notices,
             const std::filesystem::path& state_folder);

  /// Keeps the run that `edit` is about to change, if there is one.
  void before(const Edit& edit);
  /// Keeps the runs that have left the scene, and renews the copy for recovery if it is due.
  void keep();
  void keep_all_runs() { runs_.keep_all(scene_); }
  /// Waits until the copy for recovery is up to date. Gives whether there is one.
  bool keep_now() { return recovery_.keep_now(scene_, plots_); }
  /// Once a frame's edits are applied: notes them in the history, and carries out any request to
  /// undo, redo, recover or discard. The steps of a camera's flight are not noted.
  void act(const UiRequests& requests, bool is_camera_flying, IoQueue& files);

  const scene::History& history() const { return history_; }
  /// Whether runs that have left the scene are still being written, and so hold their memory.
  bool is_busy() const {
    return runs_.is_busy() || (recovery_.is_copying() && !scene_.simulation());
  }
  /// How long until keep() has something to do, if it will.
  std::optional<double> due_in_ms() const { return recovery_.due_in_ms(scene_); }
  /// Whether a crash has left a scene.
  bool can_recover() const { return !recovery_.left_scene().empty(); }

  void start_quitting() { is_quitting_ = true; }
  bool must_ask_to_quit() const { return is_quitting_ && has_unsaved_run(); }
  bool may_close() const { return discards_runs_ || (is_quitting_ && !has_unsaved_run()); }

 private:
  bool has_unsaved_run() const;
  void after_discard();
  void recover(IoQueue& files);

  const scene::Scene& scene_;
  const scene::Plots& plots_;
  Notices& notices_;
  Recovery recovery_;
  scene::RunKeeper runs_{plots_, [this] { return recovery_.folder(); }};
  scene::History history_;
  bool is_quitting_ = false;
  bool discards_runs_ = false;
};

}  // namespace corpuscle::app
