#pragma once

#include <imgui.h>

namespace corpuscle::app {

namespace tint {
constexpr ImU32 accent = IM_COL32(94, 178, 214, 255);
constexpr ImU32 muted = IM_COL32(143, 154, 168, 255);
constexpr ImU32 good = IM_COL32(120, 204, 160, 255);
constexpr ImU32 warning = IM_COL32(236, 192, 104, 255);
constexpr ImU32 error = IM_COL32(244, 132, 124, 255);
}  // namespace tint

/// Sets the fonts, colours and sizes of the current ImGui and ImPlot contexts.
void apply_theme(float scale);
ImFont* heading_font();

}  // namespace corpuscle::app
