#include "app/panels/maps/map_panel.hpp"
#include "app/panels/theme.hpp"

namespace corpuscle::app {
namespace {

/// Of the deepest few, since more would hide the map.
void draw_site_numbers(const scene::Camera& camera, const pipeline::MapReport& report,
                       const Box& view) {
  constexpr size_t most = 6;
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PushClipRect(view.low, view.high);
  for (size_t i = std::min(most, report.sites.size()); i > 0; --i) {
    const std::optional<ImVec2> place = view.place_of(camera, report.sites[i - 1].position);
    if (!place) continue;
    const ImVec2 site = *place;
    const ImVec2 centre(site.x + em(1.2F), site.y - em(1.2F));
    const std::string number = std::to_string(i);
    const ImVec2 size = ImGui::CalcTextSize(number.c_str());
    list.AddLine(site, {centre.x - em(0.45F), centre.y + em(0.45F)}, IM_COL32(224, 229, 236, 200));
    list.AddCircleFilled(centre, em(0.65F), tint::backing);
    list.AddText({centre.x - size.x / 2, centre.y - size.y / 2}, ImGui::GetColorU32(ImGuiCol_Text),
                 number.c_str());
  }
  list.PopClipRect();
}

}  // namespace

void draw_map_overlay(PanelContext& context, const ShownMap& map, const Box& view) {
  if (const scene::Camera camera = scene::camera_of(context.scene.camera()); camera.distance > 0) {
    draw_site_numbers(camera, *map.report, view);
  }
}

}  // namespace corpuscle::app
