#pragma once

#include <memory>

#include "app/panels/context.hpp"
#include "app/window/window.hpp"

namespace corpuscle::app {

/// All the panels of a window.
class Interface {
 public:
  explicit Interface(Window& window);
  ~Interface();

  /// ImGui has one current context for the process, which this sets.
  void make_current();
  /// Takes input and places the panels. Gives the pixels that they leave for the picture.
  scene::Region lay_out(PanelContext& context);
  /// Draws what was laid out, over the picture.
  void draw();
  /// Input that came in a burst is taken over several frames.
  bool has_queued_input() const;

 private:
  struct Panels;
  Window& window_;
  std::unique_ptr<Panels> panels_;
};

std::string window_title(const scene::Scene& scene);

}  // namespace corpuscle::app
