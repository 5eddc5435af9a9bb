// The small pieces that panels are made of. Text from files is only ever shown as text: it never
// becomes a format string, or a label in which ImGui would look for "##".
#pragma once

#include <imgui.h>

#include <string>
#include <string_view>

#include "app/panels/context.hpp"

namespace corpuscle::app {

struct Box {
  ImVec2 low;
  ImVec2 high;

  float width() const { return high.x - low.x; }
  float height() const { return high.y - low.y; }
  /// A point's offset from the middle, rightward and upward, in heights of the box.
  dvec2 heights_from_middle(ImVec2 point) const {
    return dvec2(2 * point.x - low.x - high.x, low.y + high.y - 2 * point.y) / (2.0 * height());
  }
  /// Where a picture that fills it shows a point, unless that is behind the eye.
  std::optional<ImVec2> place_of(const scene::Camera& camera, dvec3 point) const {
    const std::optional<dvec2> place = scene::View{camera, {}, {width(), height()}}.place_of(point);
    if (!place) return std::nullopt;
    return ImVec2(low.x + static_cast<float>(place->x), low.y + static_cast<float>(place->y));
  }
};

enum class Icon { play, pause, first, last, previous, next, add, remove };

/// A length in heights of the font.
inline float em(float count) {
  return count * ImGui::GetFontSize();
}

/// Gives the latest control its lasting name and its tooltip. Every control is followed by this.
void name_control(PanelContext& context, const std::string& name, const std::string& help);

/// Starts a window that fills a box. ImGui::End() ends it.
void begin_panel(const char* name, const Box& box, ImGuiWindowFlags flags = 0);
/// Starts a window that fits its content. `pivot` says which point of the view it clings to.
void begin_overlay(const char* name, const Box& view, ImVec2 pivot, float width,
                   float opacity = 0.92F);
void heading(std::string_view words);
/// Wrapped at the edge of the window.
void paragraph(std::string_view words, ImU32 colour);
/// Puts what follows on the same line, `width` from its right end.
void align_right(float width);

/// The width that leaves room for some buttons at the end of the line.
inline float row_width(float buttons = 1) {
  return ImGui::GetContentRegionAvail().x -
         buttons * (ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x);
}

/// A slider that is filled up to its value. ImGui's own has a handle that would cover the digits.
bool slider(double& number, Range ends, const std::string& format);
/// A strip along a panel's edge, by which its size is dragged. `way` is the direction in which the
/// panel grows.
void splitter(PanelContext& context, const std::string& name, const Box& edge, ImVec2 way,
              float& ems);
bool button(PanelContext& context, const char* label, const std::string& name,
            const std::string& help);
/// A small button. The next control goes on the same line.
bool small_button(PanelContext& context, const char* label, const std::string& name,
                  const std::string& help);
bool icon_button(PanelContext& context, Icon icon, const std::string& name,
                 const std::string& help);
/// A row of a list that shows `title`, then `detail` more faintly. A width of 0 is the whole line.
bool list_row(std::string_view title, std::string_view detail, bool selected, float width = 0,
              ImGuiSelectableFlags flags = 0);

/// A heading, with a button that opens a menu of what can be added to one of the scene's lists.
/// If it gives true, fill the menu and call ImGui::EndPopup().
bool list_heading(PanelContext& context, const std::string& list, const std::string& help);
/// An entry of that menu, for a kind or a choice of layer.
template <class Kind>
bool offer_to_add(PanelContext& context, const std::string& list, const Kind& kind) {
  const bool is_chosen = ImGui::Selectable(kind.title.c_str());
  name_control(context, text("{}.add.{}", list, kind.name), kind.help);
  return is_chosen;
}

/// At the end of the line, a button that removes an item of the scene.
void remove_button(PanelContext& context, const std::string& target, const std::string& help);
/// A table that scrolls, of which `draw_row` fills the rows that are in view.
void scrolling_table(const std::vector<std::string>& headings, size_t rows, float width,
                     const std::function<void(int)>& draw_row);
/// Starts a plot that has only its axes, and takes no input. If it gives true, call EndPlot().
bool begin_plain_plot(const char* name, ImVec2 size = {-1, -1});
/// Plots a line. A long one is thinned to its local minima and maxima, so no peak is lost.
void plot_line(const char* name, std::span<const double> x, std::span<const double> y,
               ImU32 colour);

/// What the window calls a source: its last file, its job's address, or its simulation's title.
std::string source_title(const scene::SourceItem& item);

}  // namespace corpuscle::app
