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
  std::filesystem::path state_folder = user_state_folder();
};

/// A scene in a window. The thread that made the window drives it, by calling tick().
class Viewer {
 public:
  Viewer(Window& window, scene::Scene& scene, Notices& notices, const ViewerOptions& options);
  ~Viewer();

  /// Takes input and finished work, and draws a frame if anything has changed. If it `may_sleep`,
  /// it first waits until there is something to do. Gives false once the window should close.
  bool tick(bool may_sleep = true);
  uint64_t frames_drawn() const;

  /// Any thread may call these two, which wake the window. The next tick applies the edit, as if a
  /// panel had made it.
  void post(Edit edit);
  /// Makes the next tick keep the scene for recovery, and throw.
  void interrupt();

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace corpuscle::app
