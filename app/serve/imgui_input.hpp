#pragma once

#include "app/serve/messages.hpp"

namespace corpuscle::app::serve {

/// Gives a page's mouse, keys and clipboard to ImGui's current context.
class ImGuiInput {
 public:
  /// Makes ImGui copy and paste through this object, which must outlive its context.
  void attach();
  void give(const Input& input);
  /// Lets go of all that a page held down.
  void release();
  /// ImGui takes a burst of input over several frames.
  static bool is_queued();

  /// The shape of the pointer that ImGui wants, as CSS names it.
  static std::string cursor();
  /// What the user has copied, until it is taken for the page.
  std::optional<std::string> copied;

 private:
  std::string clipboard_;
};

}  // namespace corpuscle::app::serve
