#pragma once

#include "app/cli/command.hpp"
#include "app/window/viewer.hpp"

namespace corpuscle::app {

Parameter report_flag();

/// The scene that a command line names, for a command that shows it in a window.
class Viewing {
 public:
  /// Opens the inputs, or else the default demo. A scene whose files are lost is left for the
  /// window, which asks where they are.
  explicit Viewing(const Invocation& invocation);

  /// Runs until the window closes, and gives what --json prints. `on_ready` is called just before
  /// the first frame.
  Json show_in(Window& window, const std::function<void()>& on_ready = [] {});
  /// For when there is no window. Throws if one of its files is lost.
  scene::Scene& whole_scene();

 private:
  Invocation invocation_;
  std::unique_ptr<Backend> backend_;
  Notices notices_;
  std::optional<scene::Scene> scene_;
  ViewerOptions options_;
};

}  // namespace corpuscle::app
