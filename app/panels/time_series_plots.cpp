#include <implot.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "app/panels/panels.hpp"
#include "app/panels/theme.hpp"
#include "base/strings.hpp"
#include "molecule/chemistry/residues.hpp"

namespace corpuscle::app {
namespace {

std::string heading_of(const std::string& title, const std::string& unit) {
  return unit.empty() ? title : text("{} ({})", title, unit);
}

/// The horizontal axis of a plot: time if the frames have times that rise, and else their numbers.
struct Abscissa {
  std::string label = "Frame";
  std::vector<double> values;
  Range ends;

  explicit Abscissa(const scene::Plot& plot) : values(plot.series().frames) {
    const pipeline::TimeSeries& series = plot.series();
    const pipeline::Source& source = plot.plotted().chain->source();
    ends = {0, static_cast<double>(std::max<size_t>(source.frame_count(), 2) - 1)};
    const auto fails_to_rise = [](double earlier, double later) { return !(later > earlier); };
    if (values.size() < 2 ||
        std::ranges::adjacent_find(series.times, fails_to_rise) != series.times.end())
      return;
    // Frames that are yet to be measured are taken to follow at the same pace.
    const double pace = (series.times.back() - series.times[0]) / (values.back() - values[0]);
    const double last = series.times.back() + pace * (ends.high - values.back());
    const auto [unit, size] = suitable_time_unit(last, source.units().time);
    label = heading_of("Time", unit);
    ends = {series.times[0] / size, last / size};
    values = mapped(series.times, [size](double time) { return time / size; });
  }
};

/// The atoms that a layer measures, by their names where they were picked one by one.
std::string subject_of(const pipeline::Plotted& plotted) {
  const Settings& settings = plotted.settings;
  if (!settings.has("quantity")) {
    const std::string& selection = settings.word("selection");
    return selection == "all" ? "" : selection;
  }
  const Frame& frame = *plotted.chain->source().first();
  std::vector<std::string> names;
  for (size_t i = 0; i < pipeline::selections_measured(settings.word("quantity")); ++i) {
    const std::string& selection = settings.word(pipeline::measured_selections[i]);
    const auto index =
        selection.starts_with("index ") ? parse_integer(selection.substr(6)) : std::nullopt;
    names.push_back(index && *index >= 0 && std::cmp_less(*index, frame.count())
                        ? molecule::particle_label(frame, *index)
                        : selection);
  }
  return join(names, " – ");
}

void draw_buttons(PanelContext& context, Layout& layout, const scene::Plot& plot,
                  const std::string& name) {
  const pipeline::TimeSeries& series = plot.series();
  const pipeline::ModifierChain& chain = *plot.plotted().chain;
  const auto go_to = [&](auto value) {
    stop_at_frame(context, static_cast<int64_t>(series.frames[value - series.values.begin()]));
  };
  ImGui::BeginDisabled(series.values.empty() || (plot.is_busy() && chain.is_stored()));
  if (chain.is_stored()) {
    if (small_button(context, "Min", name + ".lowest", "Go to the frame with the lowest value."))
      go_to(std::ranges::min_element(series.values));
    if (small_button(context, "Max", name + ".highest", "Go to the frame with the highest value."))
      go_to(std::ranges::max_element(series.values));
  }
  if (small_button(context, "CSV", name + ".save",
                   "Save all the plots of this source, as one table.")) {
    std::vector<pipeline::TimeSeries> all_series;
    for (const scene::Plot& each : context.plots.all()) {
      if (&each.plotted().chain->source() == &chain.source()) all_series.push_back(each.series());
    }
    layout.file_dialog.show_export("measures", "csv", [all_series](io::OutputFile& file) {
      pipeline::write_time_series(file, all_series);
    });
  }
  if (small_button(context, "PNG", name + ".image", "Save this plot as an image.")) {
    const Abscissa axis(plot);
    DataTable table{.chart = {DataTable::Chart::Shape::line}};
    table.add("time", axis.values);
    table.add(series.name, series.values);
    save_chart(layout, series.name, table,
               {axis.label, heading_of(plot.plotted().scalar->title, series.unit)});
  }
  ImGui::EndDisabled();
}

/// The index of the value nearest to `value`. `values` must be increasing, and not empty.
size_t nearest_row(std::span<const double> values, double value) {
  const size_t above = std::ranges::lower_bound(values, value) - values.begin();
  if (above == 0 || above == values.size()) return above == 0 ? 0 : above - 1;
  return value - values[above - 1] < values[above] - value ? above - 1 : above;
}

void draw_curve(PanelContext& context, const scene::Plot& plot, const std::string& name) {
  const pipeline::ModifierChain& chain = *plot.plotted().chain;
  const pipeline::TimeSeries& shown = plot.series();
  if (!begin_plain_plot("##trace")) return;
  const Abscissa axis(plot);
  ImPlot::SetupAxes(axis.label.c_str(), shown.unit.empty() ? nullptr : shown.unit.c_str(), 0,
                    ImPlotAxisFlags_AutoFit);
  ImPlot::SetupAxisLimits(ImAxis_X1, axis.ends.low, axis.ends.high, ImPlotCond_Always);
  plot_line("values", axis.values, shown.values, tint::accent);
  const double now = shown.frames.empty()
                         ? 0
                         : axis.values[nearest_row(
                               shown.frames, static_cast<double>(context.scene.current_frame()))];
  ImPlot::SetNextLineStyle(ImGui::ColorConvertU32ToFloat4(tint::warning), em(0.1F));
  ImPlot::PlotInfLines("now", &now, 1);
  const ImVec2 corner = ImPlot::GetPlotPos();
  const ImVec2 size = ImPlot::GetPlotSize();
  const double pointed = ImPlot::PixelsToPlot(ImGui::GetMousePos()).x;
  ImPlot::EndPlot();
  if (!chain.is_stored() || size.x <= 0 || size.y <= 0) return;
  ImGui::SetCursorScreenPos(corner);
  ImGui::InvisibleButton("scrub", size);
  if (ImGui::IsItemActive() && !axis.values.empty())
    stop_at_frame(context, std::llround(shown.frames[nearest_row(axis.values, pointed)]));
  name_control(context, name,
               text("Against {}. Click or drag to go to a frame.", lower_case(axis.label)));
}

void draw_plot(PanelContext& context, Layout& layout, const scene::Plot& plot,
               const std::string& name) {
  const pipeline::TimeSeries& series = plot.series();
  draw_buttons(context, layout, plot, name);
  const auto now = static_cast<double>(context.scene.current_frame());
  const std::string value =
      series.values.empty()
          ? ""
          : text("{} {}", readable(series.values[nearest_row(series.frames, now)], 5), series.unit);
  const std::string subject = subject_of(plot.plotted());
  ImGui::Text(" %s  %s", plot.plotted().scalar->title.c_str(), value.c_str());
  ImGui::SameLine();
  ImGui::TextDisabled("%s", subject.c_str());
  if (!subject.empty()) name_control(context, name + ".subject", subject);
  if (!plot.error().empty()) paragraph(plot.error(), tint::error);
  draw_curve(context, plot, name);
}

}  // namespace

void draw_time_series_plots(PanelContext& context, Layout& layout) {
  const std::list<scene::Plot>& plots = context.plots.all();
  const std::vector<ShownTable> tables = shown_tables(context);
  const size_t plot_count = context.scene.has_several_frames() ? plots.size() : 0;
  if (plot_count + tables.size() == 0)
    return paragraph("Click two to four particles to measure them, or add a Measure layer.",
                     tint::muted);
  const float spacing = ImGui::GetStyle().ItemSpacing.x;
  const float width = std::max((ImGui::GetContentRegionAvail().x + spacing) /
                                       static_cast<float>(plot_count + tables.size()) -
                                   spacing,
                               em(19));
  ImGui::BeginChild("plots", {0, 0}, 0, ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::PushFont(nullptr, 0.9F * ImGui::GetStyle().FontSizeBase);
  size_t place = 0;
  for (const scene::Plot& plot : plots | std::views::take(plot_count)) {
    const std::string name = text("plots.{}", place++);
    if (ImGui::BeginChild(name.c_str(), {width, 0}, 0, ImGuiWindowFlags_NoScrollbar))
      draw_plot(context, layout, plot, name);
    ImGui::EndChild();
    ImGui::SameLine();
  }
  for (size_t i = 0; i < tables.size(); ++i) {
    const std::string name = text("tables.{}", i);
    if (ImGui::BeginChild(name.c_str(), {width, 0}, 0, ImGuiWindowFlags_NoScrollbar))
      draw_table(context, layout, tables[i], name);
    ImGui::EndChild();
    ImGui::SameLine();
  }
  ImGui::PopFont();
  ImGui::EndChild();
}

}  // namespace corpuscle::app
