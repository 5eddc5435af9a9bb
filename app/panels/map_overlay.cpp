#include <cmath>

#include "app/panels/map_panel.hpp"
#include "app/panels/theme.hpp"

namespace corpuscle {
namespace {

constexpr ImU32 backing = IM_COL32(31, 36, 44, 215);

void draw_legend(PanelContext& context, const MapReport& report, const Box& view) {
  constexpr int steps = 24;
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const float line = ImGui::GetTextLineHeightWithSpacing();
  const float pad = em(0.7F);
  const Box box{{view.low.x + em(0.8F), view.high.y - em(0.8F) - 2 * line - em(0.7F) - 2 * pad},
                {view.low.x + em(15), view.high.y - em(0.8F)}};
  const Box bar{{box.low.x + pad, box.low.y + pad + line},
                {box.high.x - pad, box.low.y + pad + line + em(0.7F)}};
  list.AddRectFilled(box.low, box.high, backing, ImGui::GetStyle().WindowRounding);
  const std::string title =
      report.unit.name.empty()
          ? "Density"
          : text("{}, {}", report.shows_errors ? "Standard error" : "Free energy",
                 report.unit.name);
  list.AddText({bar.low.x, box.low.y + pad}, ImGui::GetColorU32(ImGuiCol_Text), title.c_str());

  const ColourRamp& ramp = report.ramp;
  const auto value_at = [&](float fraction) {
    return std::lerp(std::min(ramp.from, ramp.to), std::max(ramp.from, ramp.to), fraction);
  };
  const auto x_at = [&](float fraction) { return std::lerp(bar.low.x, bar.high.x, fraction); };
  for (int i = 0; i < steps; ++i) {
    const float from = static_cast<float>(i) / steps;
    const float to = static_cast<float>(i + 1) / steps;
    const ImU32 left = scale_colour(ramp.fraction(value_at(from)));
    const ImU32 right = scale_colour(ramp.fraction(value_at(to)));
    list.AddRectFilledMultiColor({x_at(from), bar.low.y}, {x_at(to), bar.high.y}, left, right,
                                 right, left);
  }
  std::string ticks;
  for (const float fraction : {0.0F, 0.5F, 1.0F}) {
    const std::string tick = text("{:.3g}", value_at(fraction) * report.unit.per_kt);
    list.AddText(
        {x_at(fraction) - fraction * ImGui::CalcTextSize(tick.c_str()).x, bar.high.y + em(0.3F)},
        tint::muted, tick.c_str());
    ticks += " " + tick;
  }
  context.controls["map.legend"] = {{box.low.x, box.low.y, box.high.x, box.high.y},
                                    title + ":" + ticks};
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
    list.AddCircleFilled(centre, em(0.65F), backing);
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
  draw_legend(context, *map.report, view);
}

}  // namespace corpuscle
