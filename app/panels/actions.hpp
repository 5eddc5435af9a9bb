// Each action is declared once, for its menu entry, its shortcut and its line in the help.
#pragma once

#include <imgui.h>

#include <span>

#include "app/panels/context.hpp"
#include "app/panels/layout.hpp"

namespace corpuscle::app {

struct Action {
  const char* menu;
  const char* label;
  ImGuiKeyChord shortcut;
  const char* shortcut_name;
  const char* help;
  void (*run)(PanelContext&, Layout&);
  std::string_view opens{};  ///< The input that it opens, if it has no `run`.
};

std::span<const Action> actions();
void take_shortcuts(PanelContext& context, Layout& layout);
/// Gives the height of the menu bar.
float draw_menus(PanelContext& context, Layout& layout);

}  // namespace corpuscle::app
