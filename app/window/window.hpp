#pragma once

#include <glm/vec2.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"

struct GLFWwindow;

namespace corpuscle::app {

/// No window can be opened. The text is a clause, such as "There is no display".
class NoDisplay : public Error {
 public:
  using Error::Error;
};

/// The desktop's window, with an OpenGL 4.5 context that is current on the thread that made it.
class Window {
 public:
  /// Throws NoDisplay.
  explicit Window(glm::ivec2 size);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  GLFWwindow* handle() const { return handle_; }
  /// Whether the user has asked to close it since the last call. A minimised window then shows.
  bool take_close_request();
  /// Ends a wait for events. Any thread may call it.
  static void wake();
  /// In pixels. It is 0 while the window is minimised.
  glm::ivec2 framebuffer_size() const;
  void set_title(const std::string& title);

  /// Takes in events, waiting for one for so long, or without end. Gives whether the user did
  /// anything, or the window needs drawing again.
  bool wait_for_events(std::optional<double> ms);
  std::vector<std::string> take_dropped_files() { return std::exchange(dropped_, {}); }
  void clear();
  void show_frame();

 private:
  void listen();

  GLFWwindow* handle_ = nullptr;
  std::string title_;
  bool stirred_ = true;
  std::vector<std::string> dropped_;
};

}  // namespace corpuscle::app
