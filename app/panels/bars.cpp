// Tools and messages have room of their own, and so cover neither the picture nor its legends.
#include <algorithm>
#include <cmath>

#include "app/panels/panels.hpp"
#include "app/panels/theme.hpp"

namespace corpuscle::app {
namespace {

/// The running task, or null if it has not run long enough to be worth showing.
Task* long_task(const PanelContext& context) {
  constexpr double worth_showing_ms = 300;
  Task* task = context.task;
  return task != nullptr && task->elapsed_ms() >= worth_showing_ms ? task : nullptr;
}

void draw_task(PanelContext& context, Task& task) {
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(task.label().c_str());
  ImGui::SameLine();
  // Without a known fraction, the bar only moves.
  const double fraction = task.progress().fraction();
  ImGui::ProgressBar(static_cast<float>(fraction > 0 ? fraction : -ImGui::GetTime()), {em(7), 0},
                     "");
  ImGui::SameLine();
  if (button(context, "Cancel", "task.cancel",
             "Cancel this task. The rest of the scene is not affected."))
    task.progress().cancel();
}

}  // namespace

Box draw_tool_bar(PanelContext& context, Layout& layout, Box view) {
  Task* task = long_task(context);
  if (!layout.shows_panels && task == nullptr && layout.picks.particles.empty()) return view;
  const ImVec2 low = view.low;
  const float padding = std::floor(em(0.25F));
  view.low.y += std::floor(ImGui::GetFrameHeight() + 2 * padding);
  ImGui::PushStyleVarY(ImGuiStyleVar_WindowPadding, padding);
  begin_panel("tools", {low, {view.high.x, view.low.y}}, ImGuiWindowFlags_NoScrollbar);
  ImGui::PopStyleVar();
  const float task_width =
      task != nullptr ? ImGui::CalcTextSize(task->label().c_str()).x + em(12.5F) : 0;
  ImGui::BeginChild("own", {std::max(ImGui::GetContentRegionAvail().x - task_width, 1.0F), 0}, 0,
                    ImGuiWindowFlags_NoScrollbar);
  if (!draw_pick_tools(context, layout) && !draw_brush_tools(context, layout) &&
      !layout.pull.draw_tools(context, layout.has_escaped) && !context.scene.sources().empty()) {
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("Click a particle to label it, to measure from it, or to see it closely.");
  }
  ImGui::EndChild();
  ImGui::SameLine();
  task != nullptr ? draw_task(context, *task) : ImGui::NewLine();
  ImGui::End();
  return view;
}

Box draw_notices(PanelContext& context, Box box) {
  const std::vector<Notice> notices = context.notices.current();
  if (notices.empty()) return box;
  const ImGuiStyle& style = ImGui::GetStyle();
  const float width =
      box.width() - 2 * style.WindowPadding.x - ImGui::GetFrameHeight() - style.ItemSpacing.x;
  float height = 2 * style.WindowPadding.y - style.ItemSpacing.y + 1;
  for (const Notice& notice : notices) {
    height += ImGui::CalcTextSize(notice.message.c_str(), nullptr, false, width).y +
              2 * style.FramePadding.y + style.ItemSpacing.y;
  }
  const ImVec2 high = box.high;
  box.high.y -= std::ceil(std::min(height, 0.4F * box.height()));
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetColorU32(ImGuiCol_PopupBg));
  begin_panel("notices", {{box.low.x, box.high.y}, high});
  ImGui::PopStyleColor();
  // The latest comes first, and so is seen even if not all have room.
  for (size_t i = notices.size(); i-- > 0;) {
    const Notice::Kind kind = notices[i].kind;
    if (icon_button(context, Icon::remove, text("notices.{}.dismiss", i), "Dismiss this message."))
      context.notices.dismiss(notices[i].id);
    ImGui::SameLine();
    paragraph(notices[i].message, kind == Notice::Kind::done      ? tint::good
                                  : kind == Notice::Kind::warning ? tint::warning
                                                                  : tint::error);
  }
  ImGui::End();
  return box;
}

}  // namespace corpuscle::app
