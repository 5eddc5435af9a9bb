#include <implot.h>

#include <algorithm>

#include "app/panels/panels.hpp"
#include "app/panels/theme.hpp"
#include "base/strings.hpp"

namespace corpuscle::app {
namespace {

/// Leaves out the first tenth of a run, if that would flatten all the rest.
Range range_to_show(const pipeline::SimulationLog& log, std::span<const size_t> shown) {
  const auto from = [&](size_t first) {
    Range range{HUGE_VAL, -HUGE_VAL};
    for (const size_t i : shown) {
      const auto [low, high] = std::ranges::minmax(std::span(log.history[i]).subspan(first));
      range = {std::min(range.low, low), std::max(range.high, high)};
    }
    return range;
  };
  const Range whole = from(0);
  const Range later = from(log.history[0].size() / 10);
  const Range range =
      whole.high - whole.low > 5 * (later.high - later.low) && later.high > later.low ? later
                                                                                      : whole;
  const double margin = range.high > range.low ? 0.08 * (range.high - range.low) : 0.5;
  return {range.low - margin, range.high + margin};
}

void draw_plot(PanelContext& context, const pipeline::SimulationLog& log, const std::string& title,
               const std::string& abscissa, ImVec2 size, bool shows_times) {
  constexpr ImU32 colours[] = {tint::accent, tint::warning, tint::good, tint::error};
  ImGui::BeginGroup();
  ImGui::TextDisabled("%s", title.c_str());
  std::vector<size_t> shown;
  const std::string& against = find_by(log.latest, &pipeline::Observable::plot, title)->against;
  const size_t x = against.empty() ? 1
                                   : find_by(log.latest, &pipeline::Observable::name, against) -
                                         log.latest.data();
  shows_times = shows_times || x != 1;
  std::string help = text("{} against {}", title, log.latest[x].name);
  for (size_t i = 0; i < log.latest.size(); ++i) {
    if (log.latest[i].plot != title) continue;
    ImGui::SameLine(0, em(0.4F));
    ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(colours[shown.size() % std::size(colours)]),
                       "%s", log.latest[i].label.c_str());
    help += text("\n{} = {}", log.latest[i].name, readable(log.latest[i].value, 6));
    shown.push_back(i);
  }
  if (begin_plain_plot(title.c_str(), {size.x, size.y - ImGui::GetTextLineHeightWithSpacing()})) {
    ImPlot::SetupAxes(shows_times ? (x == 1 ? abscissa : against).c_str() : nullptr, nullptr,
                      ImPlotAxisFlags_AutoFit | (shows_times ? 0 : ImPlotAxisFlags_NoTickLabels));
    const Range range = range_to_show(log, shown);
    ImPlot::SetupAxisLimits(ImAxis_Y1, range.low, range.high, ImPlotCond_Always);
    for (size_t k = 0; k < shown.size(); ++k) {
      plot_line(log.latest[shown[k]].name.c_str(), log.history[x], log.history[shown[k]],
                colours[k % std::size(colours)]);
    }
    ImPlot::EndPlot();
  }
  ImGui::EndGroup();
  name_control(context, "simulation.plots." + title, help);
}

void draw_curve(PanelContext& context, const pipeline::Curve& curve, ImVec2 size) {
  ImGui::BeginGroup();
  ImGui::TextDisabled("%s", curve.title.c_str());
  if (begin_plain_plot("curve", {size.x, size.y - ImGui::GetTextLineHeightWithSpacing()})) {
    ImPlot::SetupAxes(curve.x_name.c_str(), nullptr, ImPlotAxisFlags_AutoFit,
                      ImPlotAxisFlags_AutoFit);
    plot_line("curve", curve.x, curve.y, tint::accent);
    ImPlot::EndPlot();
  }
  ImGui::EndGroup();
  name_control(context, "simulation.plots." + curve.title,
               text("{} against {}", curve.y_name, curve.x_name));
}

}  // namespace

std::string time_label(const pipeline::Units& units) {
  return units.time.empty() ? "Time" : text("Time ({})", units.time);
}

void draw_plots(PanelContext& context, const pipeline::SimulationLog& log,
                const std::string& abscissa, bool in_a_column) {
  std::vector<std::string> titles;
  for (const pipeline::Observable& each : log.latest) {
    if (!each.plot.empty() && !contains(titles, each.plot)) titles.push_back(each.plot);
  }
  ImGui::PushFont(nullptr, 0.8F * ImGui::GetStyle().FontSizeBase);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.15F));
  const int axis = in_a_column ? 1 : 0;
  const float spacing = ImGui::GetStyle().ItemSpacing[axis];
  ImVec2 size = ImGui::GetContentRegionAvail();
  size[axis] = (size[axis] + spacing) /
                   static_cast<float>(titles.size() + (log.curve.title.empty() ? 0 : 1)) -
               spacing;
  std::string last_against_time;
  for (const std::string& title : titles) {
    if (find_by(log.latest, &pipeline::Observable::plot, title)->against.empty())
      last_against_time = title;
  }
  // In a column, they share the last one's times.
  const bool is_aligned = in_a_column && ImPlot::BeginAlignedPlots("plots");
  for (const std::string& title : titles) {
    draw_plot(context, log, title, abscissa, size, !in_a_column || title == last_against_time);
    if (!in_a_column) ImGui::SameLine();
  }
  if (is_aligned) ImPlot::EndAlignedPlots();
  if (!log.curve.title.empty()) draw_curve(context, log.curve, size);
  ImGui::PopStyleVar();
  ImGui::PopFont();
}

}  // namespace corpuscle::app
