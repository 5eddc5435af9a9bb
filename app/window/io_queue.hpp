#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "app/window/notices.hpp"
#include "app/window/preferences.hpp"
#include "base/task.hpp"
#include "data/image.hpp"
#include "io/stream/output_file.hpp"
#include "scene/history.hpp"
#include "scene/scene_file.hpp"

namespace corpuscle::app {

/// Opens and saves files for the window, one job after another and off its thread. Opening is tried
/// on a copy of the scene, so a failure costs a notice and nothing else.
class IoQueue {
 public:
  /// `on_saved` is given the path of each file once it is whole.
  IoQueue(scene::Scene& scene, Notices& notices, Preferences& preferences,
          std::function<void(const std::string&)> on_saved)
      : scene_(scene),
        notices_(notices),
        preferences_(preferences),
        on_saved_(std::move(on_saved)) {}

  /// The files replace a demo, and otherwise add to the scene.
  void open(const std::vector<std::string>& paths);
  /// The file for which the opening of a scene waits, or an empty path.
  const std::string& lost_file() const { return lost_file_; }
  /// Goes on with the file that stands in for it, or without one if the path is empty.
  void supply(const std::string& path);
  /// Opens a scene that a crash left, and pauses any simulation where it was kept.
  void recover(const std::string& path, std::function<void()> then);
  /// Undoes (way -1) or redoes (way 1) one step, unless other work is under way.
  void travel(scene::History& history, scene::RunKeeper& keeper, int way,
              std::function<void()> then);
  /// For an edit that opens a source again.
  void apply_slowly(const Edit& edit);
  void save_scene(const std::string& path, scene::SceneSaving saving = {});
  void save_image(Image image, const std::string& path);
  void save(const std::string& path, io::FileWriter write);

  /// Applies the result of a job that has ended, and starts the next. Gives whether one ended.
  bool poll();
  Task* task() { return task_ ? &*task_ : nullptr; }
  /// Finishes every save, so that closing the window loses none.
  void finish_saving();

 private:
  struct Job {
    std::string label;
    /// Works on a copy of the scene, and gives the edits to repeat on the scene itself.
    std::function<Edits(scene::Scene&, Progress&)> work;
    std::string saved_path;
    /// On the window's thread, once that has succeeded.
    std::function<void()> then;
  };

  void conclude();
  /// Queues a scene's edits. If a file that they name is missing, they wait for supply().
  void open_scene(Edits edits, std::function<void()> then);

  scene::Scene& scene_;
  Notices& notices_;
  Preferences& preferences_;
  std::function<void(const std::string&)> on_saved_;
  std::string lost_file_;
  Edits waiting_edits_;
  std::function<void()> after_waiting_;
  std::deque<Job> jobs_;
  std::optional<scene::Scene> copy_;
  std::vector<uint64_t> source_ids_;
  Edits edits_;
  std::optional<Task> task_;  // last, so that it ends before the members that it uses
};

}  // namespace corpuscle::app
