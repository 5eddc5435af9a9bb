#include "app/panels/controls.hpp"

#include <imgui_internal.h>
#include <implot.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "app/panels/theme.hpp"
#include "base/strings.hpp"

namespace corpuscle::app {
namespace {

/// The font has no such signs, so they are drawn, about `centre` and `size` to each side.
void draw_icon(Icon icon, ImVec2 centre, float size) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 colour = ImGui::GetColorU32(ImGuiCol_Text);
  const float way = icon == Icon::first || icon == Icon::previous ? -1 : 1;
  const auto at = [&](float x, float y) {
    return ImVec2(centre.x + way * x * size, centre.y + way * y * size);
  };
  const auto line = [&](float x0, float y0, float x1, float y1, float thickness = 0.32F) {
    list.AddLine(at(x0, y0), at(x1, y1), colour, thickness * size);
  };
  switch (icon) {
    case Icon::play:
      return list.AddTriangleFilled(at(-0.7F, -1.1F), at(1.2F, 0), at(-0.7F, 1.1F), colour);
    case Icon::pause:
      line(-0.55F, -1, -0.55F, 1, 0.6F);
      return line(0.55F, -1, 0.55F, 1, 0.6F);
    case Icon::first:
    case Icon::last:
      list.AddTriangleFilled(at(-0.9F, -0.9F), at(0.6F, 0), at(-0.9F, 0.9F), colour);
      return line(0.8F, -0.9F, 0.8F, 0.9F);
    case Icon::previous:
    case Icon::next:
      line(-0.4F, -0.9F, 0.5F, 0);
      return line(0.5F, 0, -0.4F, 0.9F);
    case Icon::add:
      line(-1, 0, 1, 0);
      return line(0, -1, 0, 1);
    case Icon::remove:
      line(-0.75F, -0.75F, 0.75F, 0.75F);
      return line(-0.75F, 0.75F, 0.75F, -0.75F);
  }
}

}  // namespace

void name_control(PanelContext& context, const std::string& name, const std::string& help) {
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  context.controls[name] = {{low.x, low.y, high.x, high.y}, help};
  if (help.empty() || ImGui::IsItemActive() || !ImGui::BeginItemTooltip()) return;
  ImGui::PushTextWrapPos(em(22));
  ImGui::TextUnformatted(help.c_str());
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void begin_panel(const char* name, const Box& box, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(box.low);
  ImGui::SetNextWindowSize({box.width(), box.height()});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar(2);
}

void begin_overlay(const char* name, const Box& view, ImVec2 pivot, float width, float opacity) {
  const float margin = em(0.8F);
  ImGui::SetNextWindowPos({view.low.x + margin + pivot.x * (view.width() - 2 * margin),
                           view.low.y + margin + pivot.y * (view.height() - 2 * margin)},
                          ImGuiCond_Always, pivot);
  ImGui::SetNextWindowSize({std::min(width, view.width() - 2 * margin), 0});
  ImGui::SetNextWindowBgAlpha(opacity);
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoFocusOnAppearing);
}

void heading(std::string_view words) {
  ImGui::AlignTextToFramePadding();
  ImGui::PushFont(heading_font(), 0);
  paragraph(words, tint::accent);
  ImGui::PopFont();
}

void paragraph(std::string_view words, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextWrapped("%.*s", static_cast<int>(words.size()), words.data());
  ImGui::PopStyleColor();
}

void align_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                       std::max(ImGui::GetContentRegionAvail().x - width, 0.0F));
}

bool slider(double& number, Range ends, const std::string& format) {
  const bool is_wide = ends.low > 0 && ends.high >= 8 * ends.low;
  const double fraction = is_wide ? std::log(number / ends.low) / std::log(ends.high / ends.low)
                                  : (number - ends.low) / (ends.high - ends.low);
  const ImVec2 low = ImGui::GetCursorScreenPos();
  const ImVec2 high(low.x + ImGui::CalcItemWidth(), low.y + ImGui::GetFrameHeight());
  const float rounding = ImGui::GetStyle().FrameRounding;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(low, high, ImGui::GetColorU32(ImGuiCol_FrameBg), rounding);
  list.PushClipRect(
      low, {std::lerp(low.x, high.x, static_cast<float>(std::clamp(fraction, 0.0, 1.0))), high.y},
      true);
  list.AddRectFilled(low, high, ImGui::GetColorU32(ImGuiCol_Header), rounding);
  list.PopClipRect();

  for (const ImGuiCol part : {ImGuiCol_FrameBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive}) {
    ImGui::PushStyleColor(part, 0);
  }
  for (const ImGuiCol part : {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive}) {
    ImGui::PushStyleColor(part, IM_COL32(255, 255, 255, 16));
  }
  double edited = number;
  const bool changed =
      ImGui::SliderScalar("##value", ImGuiDataType_Double, &edited, &ends.low, &ends.high,
                          format.c_str(), is_wide ? ImGuiSliderFlags_Logarithmic : 0);
  ImGui::PopStyleColor(5);
  std::optional<double> result = changed ? std::optional(edited) : std::nullopt;
  // Typed digits count once they are all there: on the way to 5e-3, a typist passes 5.
  static std::optional<double> typed;
  if (ImGui::TempInputIsActive(ImGui::GetItemID())) {
    typed = std::exchange(result, std::nullopt);
  } else if (ImGui::IsItemDeactivated() && typed) {
    result = ImGui::IsKeyPressed(ImGuiKey_Escape) ? number : result.value_or(*typed);
    typed.reset();
  }
  number = result.value_or(number);
  return result.has_value();
}

void splitter(PanelContext& context, const std::string& name, const Box& edge, ImVec2 way,
              float& ems) {
  const float reach = em(0.2F);
  const ImVec2 size(edge.width() + 2 * reach * std::abs(way.x),
                    edge.height() + 2 * reach * std::abs(way.y));
  ImGui::SetNextWindowPos(
      {edge.low.x - reach * std::abs(way.x), edge.low.y - reach * std::abs(way.y)});
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  ImGui::Begin(name.c_str(), nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar(2);
  ImGui::InvisibleButton("edge", size);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(way.x != 0 ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    ImGui::GetWindowDrawList()->AddLine(edge.low, edge.high, tint::accent, reach);
  }
  const ImVec2 pointer = ImGui::GetMousePos();
  if (ImGui::IsItemActive())
    ems += (way.x * (pointer.x - edge.low.x) + way.y * (pointer.y - edge.low.y)) / em(1);
  name_control(context, name, "Drag to resize.");
  ImGui::End();
}

bool button(PanelContext& context, const char* label, const std::string& name,
            const std::string& help) {
  const bool pressed = ImGui::Button(label);
  name_control(context, name, help);
  return pressed;
}

bool small_button(PanelContext& context, const char* label, const std::string& name,
                  const std::string& help) {
  const bool pressed = ImGui::SmallButton(label);
  name_control(context, name, help);
  ImGui::SameLine(0, em(0.3F));
  return pressed;
}

bool icon_button(PanelContext& context, Icon icon, const std::string& name,
                 const std::string& help) {
  const float side = ImGui::GetFrameHeight();
  ImGui::PushID(name.c_str());
  ImGui::PushStyleColor(ImGuiCol_Button,
                        icon == Icon::remove ? 0 : ImGui::GetColorU32(ImGuiCol_Button));
  const bool pressed =
      ImGui::Button("", {icon == Icon::play || icon == Icon::pause ? 1.8F * side : side, side});
  ImGui::PopStyleColor();
  ImGui::PopID();
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  draw_icon(icon, {(low.x + high.x - 1) / 2, (low.y + high.y - 1) / 2}, 0.21F * side);
  name_control(context, name, help);
  return pressed;
}

bool list_row(std::string_view title, std::string_view detail, bool selected, float width,
              ImGuiSelectableFlags flags) {
  const float left = ImGui::GetCursorScreenPos().x;
  const bool pressed = ImGui::Selectable("##row", selected, flags, {width, 0});
  const float middle = (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2;
  ImVec2 place(left, std::floor(middle - ImGui::GetTextLineHeight() / 2));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), true);
  list.AddText(place, ImGui::GetColorU32(ImGuiCol_Text), title.data(), title.data() + title.size());
  place.x += ImGui::CalcTextSize(title.data(), title.data() + title.size()).x + em(0.6F);
  list.AddText(place, tint::muted, detail.data(), detail.data() + detail.size());
  list.PopClipRect();
  return pressed;
}

bool list_heading(PanelContext& context, const std::string& list, const std::string& help) {
  heading(Parameter{list}.label());
  align_right(ImGui::GetFrameHeight());
  ImGui::BeginDisabled(context.scene.sources().empty());
  if (icon_button(context, Icon::add, list + ".add", help)) ImGui::OpenPopup(list.c_str());
  ImGui::EndDisabled();
  return !context.scene.sources().empty() && ImGui::BeginPopup(list.c_str());
}

void remove_button(PanelContext& context, const std::string& target, const std::string& help) {
  align_right(ImGui::GetFrameHeight());
  if (icon_button(context, Icon::remove, target + ".remove", help))
    context.requests.edits.push_back(Edit::remove(target));
}

void scrolling_table(const std::vector<std::string>& headings, size_t rows, float width,
                     const std::function<void(int)>& draw_row) {
  constexpr ImGuiTableFlags flags = ImGuiTableFlags_ScrollX | ImGuiTableFlags_ScrollY |
                                    ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit;
  if (!ImGui::BeginTable("rows", static_cast<int>(headings.size()), flags, {width, 0})) return;
  ImGui::TableSetupScrollFreeze(1, 1);
  ImGui::TableNextRow();  // columns would not widen for a row of headers
  ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, ImGui::GetColorU32(ImGuiCol_FrameBg));
  for (const std::string& each : headings) {
    ImGui::TableNextColumn();
    ImGui::TextDisabled("%s  ", each.c_str());
  }
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(rows)); clipper.Step();) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) draw_row(row);
  }
  ImGui::EndTable();
}

bool begin_plain_plot(const char* name, ImVec2 size) {
  if (!ImPlot::BeginPlot(name, size,
                         ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame | ImPlotFlags_NoInputs))
    return false;
  for (const ImAxis axis : {ImAxis_X1, ImAxis_Y1}) {
    ImPlot::SetupAxisFormat(axis, [](double value, char* buffer, int room, void*) {
      return std::snprintf(buffer, room, "%s", readable(value, 6).c_str());
    });
  }
  return true;
}

void plot_line(const char* name, std::span<const double> x, std::span<const double> y,
               ImU32 colour) {
  ImPlot::SetNextLineStyle(ImGui::ColorConvertU32ToFloat4(colour), em(0.12F));
  constexpr size_t stretches = 1000;
  const size_t length = y.size() / stretches + 1;
  if (length < 3) return ImPlot::PlotLine(name, x.data(), y.data(), static_cast<int>(y.size()));
  std::vector<double> kept_x;
  std::vector<double> kept_y;
  for (size_t begin = 0; begin < y.size(); begin += length) {
    const auto [low, high] =
        std::ranges::minmax_element(y.subspan(begin, std::min(length, y.size() - begin)));
    for (const auto each : {std::min(low, high), std::max(low, high)}) {
      kept_x.push_back(x[&*each - y.data()]);
      kept_y.push_back(*each);
    }
  }
  ImPlot::PlotLine(name, kept_x.data(), kept_y.data(), static_cast<int>(kept_y.size()));
}

std::string source_title(const scene::SourceItem& item) {
  if (item.imd() != nullptr) return item.settings.word("address");
  if (!item.kind->reads_files)
    return item.kind->simulation != nullptr ? item.kind->simulation->title
                                            : item.settings.word("given");
  return std::filesystem::path(item.settings.words("files").back()).filename();
}

}  // namespace corpuscle::app
