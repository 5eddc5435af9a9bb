#include <algorithm>
#include <cmath>

#include "app/panels/panels.hpp"

namespace corpuscle::app {

void navigate(PanelContext& context, Layout& layout, const Box& view) {
  constexpr double degrees_per_height = 240;
  constexpr double zoom_per_notch = 0.88;
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  begin_panel("view", view,
              ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar |
                  ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  ImGui::InvisibleButton("picture", {std::max(view.width(), 1.0F), std::max(view.height(), 1.0F)},
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  name_control(context, "picture", "");

  const bool is_brushing = use_brush(context, layout.brush, view);
  const bool is_pulling = layout.pull.use(context, view);
  const bool is_flat = context.scene.camera().word("projection") == "2d";
  const scene::Camera before = scene::camera_of(context.scene.camera());
  scene::Camera camera = before;
  const glm::dvec2 drag = glm::dvec2(io.MouseDelta.x, -io.MouseDelta.y) / double{view.height()};
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && drag != glm::dvec2(0) &&
      !layout.brush.last && !is_pulling) {
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) || io.KeyShift || is_flat) {
      camera.pan(drag);
    } else {
      camera.turn(degrees_per_height *
                  (io.KeyCtrl ? dvec3(0, 0, -drag.x) : dvec3(-drag.y, drag.x, 0)));
    }
  }
  if (ImGui::IsItemHovered() && io.MouseWheel != 0 && !(is_brushing && io.KeyCtrl)) {
    // In two dimensions, what is under the pointer stays there.
    const glm::dvec2 fixed = is_flat ? view.heights_from_middle(io.MousePos) : glm::dvec2(0);
    camera.pan(-fixed);
    camera.distance =
        std::clamp(camera.distance * std::pow(zoom_per_notch, io.MouseWheel), 1e-6, 1e12);
    camera.pan(fixed);
  }
  if (!is_brushing && !is_pulling && ImGui::IsItemHovered() &&
      ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
    context.requests.centre_on = {(io.MousePos.x - view.low.x) * io.DisplayFramebufferScale.x,
                                  (view.high.y - 1 - io.MousePos.y) * io.DisplayFramebufferScale.y};
  }
  if (camera != before && before.distance > 0)
    context.requests.edits.push_back(scene::move_camera(camera));
  if (!is_brushing && !is_pulling) point_at_particles(context, layout.picks, view);
  ImGui::End();
}

}  // namespace corpuscle::app
