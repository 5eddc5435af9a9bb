#pragma once

#include <memory>
#include <string>

#include "app/window/notices.hpp"
#include "app/window/preferences.hpp"
#include "app/window/window.hpp"
#include "scene/scene.hpp"

namespace corpuscle::app {

struct ViewerOptions {
  std::string report_path;
  std::vector<std::string> paths;  ///< that the command line named
  /// Whether `paths` is a scene that is yet to be opened, since the user must find its files.
  bool has_lost_files = false;
  /// Where the preferences and the scenes to recover are kept. With none, nothing is remembered.
  std::filesystem::path state_folder = io::user_state_folder();
};

/// A scene in a window. The thread that made the window drives it, by calling tick().
class Viewer {
 public:
  using Apply = std::function<void(const Edit&, Progress&)>;

  Viewer(Window& window, scene::Scene& scene, Notices& notices, const ViewerOptions& options);
  ~Viewer();

  /// Takes input and finished work, and draws a frame if anything has changed. If it `may_sleep`,
  /// it first waits until there is something to do. Gives false once the window should close.
  bool tick(bool may_sleep = true);
  /// For a caller that does the waiting: how long it may, after a tick, if no event comes.
  std::optional<double> patience_ms();
  uint64_t frames_drawn() const;

  /// Lets any thread change the scene between two ticks. `edit` applies each edit, as a panel
  /// would, and throws what the scene throws. Throws if an export is under way.
  void edit(const std::function<void(const Apply& edit)>& work);

  /// Wakes the window, from any thread, and makes the next tick keep the scene for recovery, and
  /// throw.
  void interrupt();

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace corpuscle::app
