#include <algorithm>
#include <cmath>

#include "app/panels/editors/parameter_editor.hpp"
#include "app/panels/file_dialog.hpp"

namespace corpuscle::app {

void OutputOptions::draw(PanelContext& context, bool is_movie, float shape) {
  const Settings& output = context.scene.output();
  const auto row = [&](const char* name) {
    ImGui::TableNextColumn();
    ImGui::BeginChild(name, {0, ImGui::GetFrameHeight()});
    ParameterEditor().draw_row(context, {"output", output}, output.parameter(name));
    ImGui::EndChild();
  };
  if (!ImGui::BeginTable("options", 2, ImGuiTableFlags_SizingStretchSame)) return;
  row("width");
  ImGui::BeginDisabled(keeps_shape_);
  row("height");
  ImGui::EndDisabled();
  row("transparent");
  ImGui::TableNextColumn();
  ImGui::Checkbox("Same shape as the view", &keeps_shape_);
  name_control(
      context, "output.keeps_shape",
      "Set the height from the width, so that the image shows exactly what the window shows.");
  const auto height = std::clamp<int64_t>(
      2 * std::llround(static_cast<double>(output.integer("width")) / shape / 2), 2,
      std::llround(output.parameter("height").allowed.high));
  if (keeps_shape_ && height != output.integer("height")) context.set("output.height", height);
  if (is_movie) {
    for (const char* name : {"frames", "frame_rate", "seconds", "motion"}) row(name);
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%zu keyframes. In the view, K adds one.",
                        output.words("keyframes").size());
    ImGui::TableNextColumn();
    if (!output.words("keyframes").empty() &&
        button(context, "Forget them", "output.forget", "Remove all keyframes."))
      context.requests.edits.push_back(
          {Edit::Action::set, "output", "", {{"keyframes", ""}, {"motion", "still"}}});
  }
  ImGui::EndTable();
}

}  // namespace corpuscle::app
