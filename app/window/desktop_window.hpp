#pragma once

#include <utility>

#include "app/window/window.hpp"
#include "base/error.hpp"

struct GLFWwindow;

namespace corpuscle::app {

/// No window can be opened. The text is a clause, such as "There is no display".
class NoDisplay : public Error {
 public:
  using Error::Error;
};

/// A window of X11 or Wayland.
class DesktopWindow : public Window {
 public:
  /// Throws NoDisplay.
  explicit DesktopWindow(glm::ivec2 size);
  ~DesktopWindow() override;

  /// Waits until any desktop window has an event, or wake_all() is called. One must be open.
  static void wait_for_any(std::optional<double> ms);
  static void wake_all();

  void set_current(bool is_current) override;
  void attach_imgui() override;
  void detach_imgui() override;
  void prepare_imgui() override;
  glm::ivec2 framebuffer_size() const override;
  float content_scale() const override;
  void set_title(const std::string& title) override;
  bool wait_for_events(std::optional<double> ms) override;
  std::optional<double> patience_ms() const override {
    return stirred_ ? std::optional(0.0) : std::nullopt;
  }
  void wake() override { wake_all(); }
  /// A minimised window then shows, since it may have a question to ask.
  bool take_close_request() override;
  bool is_remote() const override { return false; }
  std::vector<std::string> take_dropped_files() override { return std::exchange(dropped_, {}); }
  void start_frame() override;
  void show_frame() override;

 private:
  void listen();

  GLFWwindow* handle_ = nullptr;
  std::string title_;
  bool stirred_ = true;
  std::vector<std::string> dropped_;
};

}  // namespace corpuscle::app
