#include <cmath>

#include "app/panels/legend.hpp"
#include "app/panels/map_panel.hpp"
#include "app/panels/theme.hpp"

namespace corpuscle {
namespace {

void draw_map_legend(PanelContext& context, const MapReport& report, const Box& view) {
  const ColourRamp& ramp = report.ramp;
  const auto value_at = [&](float fraction) {
    return std::lerp(std::min(ramp.from, ramp.to), std::max(ramp.from, ramp.to), fraction);
  };
  draw_legend(context, view,
              {"map.legend",
               report.unit.name.empty()
                   ? "Density"
                   : text("{}, {}", report.shows_errors ? "Standard error" : "Free energy",
                          report.unit.name),
               [&](float fraction) { return scale_colour(ramp.fraction(value_at(fraction))); },
               [&](float fraction) { return value_at(fraction) * report.unit.per_kt; }});
}

/// Of the deepest few, since more would hide the map.
void draw_site_numbers(const Camera& camera, const MapReport& report, const Box& view) {
  constexpr size_t most = 6;
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PushClipRect(view.low, view.high);
  for (size_t i = std::min(most, report.sites.size()); i > 0; --i) {
    const dvec3 point = camera.orientation() * (report.sites[i - 1].position - camera.target);
    const double depth = camera.orthographic ? 1 : 1 - point.z / camera.distance;
    if (depth < 0.01) continue;
    const double scale = view.height() / (2 * camera.half_height() * depth);
    const ImVec2 site((view.low.x + view.high.x) / 2 + static_cast<float>(point.x * scale),
                      (view.low.y + view.high.y) / 2 - static_cast<float>(point.y * scale));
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
  if (const Camera camera = camera_of(context.scene.camera()); camera.distance > 0) {
    draw_site_numbers(camera, *map.report, view);
  }
  draw_map_legend(context, *map.report, view);
}

}  // namespace corpuscle
