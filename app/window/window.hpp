#pragma once

#include <glm/vec2.hpp>

#include <optional>
#include <string>
#include <vector>

namespace corpuscle::app {

/// Where a Viewer shows its frames and gets its input: on the desktop, or in a browser. It owns an
/// OpenGL 4.5 context, which is current on the thread that made it.
class Window {
 public:
  Window() = default;
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  virtual ~Window() = default;

  /// For a thread that has several windows: takes its context, or lets go of it.
  virtual void set_current(bool is_current) = 0;

  /// Between these two, the window gives its input and its clipboard to ImGui's current context.
  virtual void attach_imgui() = 0;
  virtual void detach_imgui() = 0;
  /// Tells ImGui the window's size and the time, before each of its frames.
  virtual void prepare_imgui() = 0;

  /// In pixels. It is 0 while nobody can see the window.
  virtual glm::ivec2 framebuffer_size() const = 0;
  /// How much larger than on an ordinary screen the panels should be.
  virtual float content_scale() const = 0;
  virtual void set_title(const std::string& title) = 0;

  /// Takes in events, waiting for one for so long, or without end. Gives whether the user did
  /// anything, or the window needs drawing again.
  virtual bool wait_for_events(std::optional<double> ms) = 0;
  /// How soon it needs wait_for_events() to be called, even if no further event comes.
  virtual std::optional<double> patience_ms() const = 0;
  /// Ends a wait for events. Any thread may call it.
  virtual void wake() = 0;
  /// Whether the user has asked to close it since the last call.
  virtual bool take_close_request() { return false; }

  /// Whether the user sits at another machine, whose files cannot be dropped on the window.
  virtual bool is_remote() const = 0;
  virtual std::vector<std::string> take_dropped_files() { return {}; }
  /// Called when a file is saved, so that a remote user can download it.
  virtual void note_saved(const std::string& /*path*/) {}

  /// Binds the window's framebuffer, and clears it.
  virtual void start_frame() = 0;
  virtual void show_frame() = 0;
};

/// The smallest window in which the panels have room, before the content scale.
constexpr glm::ivec2 smallest_window(960, 540);

}  // namespace corpuscle::app
