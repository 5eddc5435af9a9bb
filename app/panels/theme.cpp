#include "app/panels/theme.hpp"

#include <implot.h>

#include <initializer_list>

#include "base/assets.hpp"

namespace corpuscle::app {
namespace {

void add_font(std::string_view name) {
  const std::string_view bytes = asset(name);
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(bytes.data()), bytes.size(), 0,
                                             &config);
}

void paint(ImU32 colour, std::initializer_list<ImGuiCol> parts) {
  for (const ImGuiCol part : parts) {
    ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  }
}

}  // namespace

void apply_theme(float scale) {
  if (ImGui::GetIO().Fonts->Fonts.empty()) {
    add_font("fonts/text.ttf");
    add_font("fonts/heading.ttf");
  }

  ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
  style.FontSizeBase = 15;
  style.WindowPadding = {14, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {8, 6};
  style.WindowBorderSize = 0;
  style.WindowRounding = style.PopupRounding = style.ChildRounding = 6;
  style.FrameRounding = style.GrabRounding = 4;
  style.GrabMinSize = 6;
  style.ScrollbarSize = 10;
  style.HoverFlagsForTooltipMouse = ImGuiHoveredFlags_Stationary | ImGuiHoveredFlags_DelayNormal |
                                    ImGuiHoveredFlags_AllowWhenDisabled;
  style.ScaleAllSizes(scale);
  style.FontScaleDpi = scale;

  paint(IM_COL32(224, 229, 236, 255), {ImGuiCol_Text});
  paint(tint::muted, {ImGuiCol_TextDisabled});
  paint(IM_COL32(31, 36, 44, 255), {ImGuiCol_WindowBg});
  paint(IM_COL32(37, 43, 53, 255),
        {ImGuiCol_PopupBg, ImGuiCol_MenuBarBg, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
  paint(IM_COL32(57, 65, 78, 255), {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
  paint(IM_COL32(46, 53, 64, 255), {ImGuiCol_FrameBg, ImGuiCol_Button});
  paint(IM_COL32(58, 67, 81, 255), {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered,
                                    ImGuiCol_HeaderHovered, ImGuiCol_FrameBgActive});
  paint(IM_COL32(46, 78, 99, 255),
        {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_TextSelectedBg});

  paint(IM_COL32(37, 43, 53, 255), {ImGuiCol_TableHeaderBg, ImGuiCol_Tab});
  paint(IM_COL32(58, 67, 81, 255), {ImGuiCol_TabHovered});
  paint(IM_COL32(46, 78, 99, 255), {ImGuiCol_TabSelected});
  paint(IM_COL32(255, 255, 255, 7), {ImGuiCol_TableRowBgAlt});

  ImPlotStyle& plots = ImPlot::GetStyle();
  plots.PlotPadding = {2 * scale, 2 * scale};
  plots.LabelPadding = {4 * scale, 2 * scale};
  plots.FitPadding = {0.03F, 0.2F};
  plots.PlotMinSize = {0, 0};
  plots.Colors[ImPlotCol_AxisText] = ImGui::ColorConvertU32ToFloat4(tint::muted);

  paint(tint::accent, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram, ImGuiCol_NavCursor});
  paint(IM_COL32(0, 0, 0, 0), {ImGuiCol_ScrollbarBg});
  paint(IM_COL32(8, 10, 14, 150), {ImGuiCol_ModalWindowDimBg});
}

ImFont* heading_font() {
  return ImGui::GetIO().Fonts->Fonts[1];
}

}  // namespace corpuscle::app
