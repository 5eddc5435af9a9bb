#include "app/panels/legend.hpp"

#include <algorithm>
#include <cmath>

#include "app/panels/theme.hpp"

namespace corpuscle {

void draw_legend(PanelContext& context, const Box& view, const Legend& legend) {
  constexpr int steps = 24;
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const float line = ImGui::GetTextLineHeightWithSpacing();
  const float pad = em(0.7F);
  const Box box{{view.low.x + em(0.8F), view.high.y - em(0.8F) - 2 * line - em(0.7F) - 2 * pad},
                {view.low.x + em(15), view.high.y - em(0.8F)}};
  const Box bar{{box.low.x + pad, box.low.y + pad + line},
                {box.high.x - pad, box.low.y + pad + line + em(0.7F)}};
  list.AddRectFilled(box.low, box.high, tint::backing, ImGui::GetStyle().WindowRounding);
  list.AddText({bar.low.x, box.low.y + pad}, ImGui::GetColorU32(ImGuiCol_Text),
               legend.title.c_str());

  const auto x_at = [&](float fraction) { return std::lerp(bar.low.x, bar.high.x, fraction); };
  for (int i = 0; i < steps; ++i) {
    const float from = static_cast<float>(i) / steps;
    const float to = static_cast<float>(i + 1) / steps;
    const ImU32 left = legend.colour(from);
    const ImU32 right = legend.colour(to);
    list.AddRectFilledMultiColor({x_at(from), bar.low.y}, {x_at(to), bar.high.y}, left, right,
                                 right, left);
  }
  std::string ticks;
  for (const float fraction : {0.0F, 0.5F, 1.0F}) {
    const std::string tick = text("{:.3g}", legend.value(fraction));
    list.AddText(
        {x_at(fraction) - fraction * ImGui::CalcTextSize(tick.c_str()).x, bar.high.y + em(0.3F)},
        tint::muted, tick.c_str());
    ticks += " " + tick;
  }
  context.controls[legend.name] = {{box.low.x, box.low.y, box.high.x, box.high.y},
                                   legend.title + ":" + ticks};
}

void draw_column_legend(PanelContext& context, uint64_t layer, const Box& view) {
  const auto item = std::ranges::find(context.scene.layers(), layer, &Scene::LayerItem::id);
  const Stage::Status* status = context.pipeline.stage().status(layer);
  if (item == context.scene.layers().end() || status == nullptr || !status->colour_scale) return;
  const Range ends = *status->colour_scale;
  const bool is_logarithmic = item->settings.toggle("colour_log");
  draw_legend(context, view,
              {"legend", Parameter{item->settings.word("colour_by")}.label(), scale_colour,
               [&](float fraction) {
                 const double value = std::lerp(ends.low, ends.high, fraction);
                 return is_logarithmic ? std::exp(value) : value;
               }});
}

}  // namespace corpuscle
