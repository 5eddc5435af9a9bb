// The tables of modifiers, as charts or as rows. A click on either shows what a row is about.
#include <implot.h>

#include "app/panels/panels.hpp"
#include "app/panels/theme.hpp"
#include "base/strings.hpp"
#include "data/palette.hpp"
#include "io/export/frame_files.hpp"
#include "io/export/pictures.hpp"
#include "molecule/selection.hpp"
#include "render/overlays/chart.hpp"

namespace corpuscle::app {
namespace {

using ChartShape = DataTable::Chart::Shape;

std::vector<std::string> headings_of(const ShownTable& shown) {
  return mapped(shown.table->columns, [&](const DataTable::Column& column) {
    const std::string unit = shown.source->source->units().name_of(column.dimension);
    return unit.empty() ? column.name : text("{} ({})", column.name, unit);
  });
}

std::string cell_text(const DataTable::Column& column, size_t row) {
  const double value = column.values.host()[row];
  if (column.labels) return (*column.labels)[static_cast<size_t>(value)];
  if (!std::isfinite(value)) return "";
  return value == std::round(value) && std::abs(value) < 1e9 ? text("{:.0f}", value)
                                                             : readable(value, 5);
}

std::string row_text(const DataTable& table, size_t row) {
  return join(mapped(table.columns,
                     [&](const DataTable::Column& column) {
                       return column.name + " " + cell_text(column, row);
                     }),
              ", ");
}

/// Goes to the frame that a row names, and marks its cluster, its residues or its structure.
void show_row(PanelContext& context, Picks& picks, const ShownTable& shown, size_t row) {
  constexpr size_t most_marks = 200;
  std::vector<std::string> parts;
  for (const DataTable::Column& column : shown.table->columns) {
    if (column.name == "frame" && shown.source->chain->is_stored())
      stop_at_frame(context, std::llround(column.values.host()[row]));
    if (is_one_of(column.name, "cluster structure residue residue_a residue_b") &&
        !cell_text(column, row).empty())
      parts.push_back(column.name.substr(0, column.name.find('_')) + " " + cell_text(column, row));
  }
  if (parts.empty()) return;
  picks = {shown.source->id, {}, true, {}, join(parts, " or "), row_text(*shown.table, row)};
  const std::vector<uint32_t> all = molecule::select(picks.selection, *shown.frame);
  for (size_t k = 0; k < all.size(); k += all.size() / most_marks + 1)
    picks.particles.push_back(all[k]);
}

void draw_rows(PanelContext& context, Picks& picks, const ShownTable& shown,
               const std::string& name) {
  const DataTable& table = *shown.table;
  scrolling_table(headings_of(shown), table.rows(), 0, [&](int row) {
    ImGui::PushID(row);
    for (const DataTable::Column& column : table.columns) {
      ImGui::TableNextColumn();
      if (&column == table.columns.data()) {
        if (ImGui::Selectable("##row", false, ImGuiSelectableFlags_SpanAllColumns))
          show_row(context, picks, shown, row);
        name_control(context, text("{}.row.{}", name, row), row_text(table, row));
        ImGui::SameLine(0, 0);
      }
      ImGui::Text("%s  ", cell_text(column, row).c_str());
    }
    ImGui::PopID();
  });
}

/// Gives the row that the pointer is over.
std::optional<size_t> plot_heat_map(const DataTable& table, TableView& view) {
  constexpr int most_squares_a_side = 250;
  const Array<double>& values = table.columns[table.chart.value].values;
  if (!view.heat_map || view.mapped_values.host().data() != values.host().data()) {
    view.heat_map.emplace(table, most_squares_a_side);
    view.mapped_values = values;
  }
  const HeatMap& map = *view.heat_map;
  ImPlot::SetupAxesLimits(map.x.low, map.x.high, map.y.low, map.y.high, ImPlotCond_Always);
  const ImVec2 corner = ImPlot::GetPlotPos();
  const ImVec2 size = ImPlot::GetPlotSize();
  const vec2 side = vec2(size.x, size.y) / vec2(glm::max(map.counts, 1));
  const vec2 mouse(ImGui::GetMousePos().x - corner.x, corner.y + size.y - ImGui::GetMousePos().y);
  std::optional<size_t> pointed;
  float nearest = std::max({em(0.4F), side.x, side.y});
  for (int k = 0; k < std::ssize(map.rows); ++k) {
    if (map.rows[k] == HeatMap::empty) continue;
    const vec2 low = side * vec2(k % map.counts.x, k / map.counts.x);
    if (const float distance = glm::distance(mouse, low + side / 2.0F); distance < nearest) {
      nearest = distance;
      pointed = map.rows[k];
    }
    // Squares of one colour that lie side by side are drawn as one.
    if (k % map.counts.x > 0 && map.colours[k - 1] == map.colours[k]) continue;
    int end = k + 1;
    while (end % map.counts.x > 0 && map.colours[end] == map.colours[k]) ++end;
    const vec2 extent = glm::max(side * vec2(end - k, 1), 1.0F);
    ImPlot::GetPlotDrawList()->AddRectFilled(
        {corner.x + low.x, corner.y + size.y - low.y - extent.y},
        {corner.x + low.x + extent.x, corner.y + size.y - low.y}, map.colours[k]);
  }
  return pointed;
}

/// Gives the row that is nearest to the pointer.
std::optional<size_t> plot_series(const DataTable& table) {
  constexpr size_t most_bars = 200;
  const bool has_bars = table.chart.shape == ChartShape::bars;
  const size_t count = has_bars ? std::min(table.rows(), most_bars) : table.rows();
  const std::span<const double> x = table.columns[table.chart.x].values.host().first(count);
  const std::span<const double> y = table.columns[table.chart.y].values.host().first(count);
  if (table.chart.is_logarithmic.x) ImPlot::SetupAxisScale(ImAxis_X1, ImPlotScale_Log10);
  if (table.chart.is_logarithmic.y) ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
  if (count == 0) return std::nullopt;
  if (has_bars) {
    ImPlot::SetNextFillStyle(ImGui::ColorConvertU32ToFloat4(tint::accent));
    ImPlot::PlotBars("values", x.data(), y.data(), static_cast<int>(count),
                     0.9 * (count > 1 ? x[1] - x[0] : std::max(std::abs(x[0]) / 10, 1e-9)));
  } else {
    plot_line("values", x, y, tint::accent);
  }
  const double pointed = ImPlot::PixelsToPlot(ImGui::GetMousePos()).x;
  const size_t above =
      std::min<size_t>(std::ranges::lower_bound(x, pointed) - x.begin(), count - 1);
  return above > 0 && pointed - x[above - 1] < x[above] - pointed ? above - 1 : above;
}

/// What the colours of a heat map mean, on the line before.
void draw_key(const DataTable& table, const HeatMap& map) {
  const auto entry = [](Rgba colour, std::string_view words) {
    ImGui::SameLine(0, em(0.6F));
    const ImVec2 low = ImGui::GetCursorScreenPos();
    ImGui::GetWindowDrawList()->AddRectFilled({low.x, low.y + em(0.2F)},
                                              {low.x + em(0.7F), low.y + em(0.9F)}, colour);
    ImGui::SetCursorScreenPos({low.x + em(0.9F), low.y});
    ImGui::TextDisabled("%.*s", static_cast<int>(words.size()), words.data());
  };
  const auto& column = table.columns[table.chart.value];
  for (const Category& each : column.categories) entry(from_hex(each.hex), each.name);
  if (!column.categories.empty() || table.rows() == 0) return;
  for (const float share : {0.0F, 0.5F, 1.0F})
    entry(palette_named("viridis").at(share),
          readable(std::lerp(map.values.low, map.values.high, share)));
}

void draw_table_chart(PanelContext& context, Layout& layout, const ShownTable& shown,
                      const std::string& name) {
  const DataTable& table = *shown.table;
  const std::vector<std::string> headings = headings_of(shown);
  const bool is_heat_map = table.chart.shape == ChartShape::heat_map;
  if (!begin_plain_plot("##chart")) return;
  const ImPlotAxisFlags flags = is_heat_map ? ImPlotAxisFlags_NoGridLines : ImPlotAxisFlags_AutoFit;
  ImPlot::SetupAxes(headings[table.chart.x].c_str(), headings[table.chart.y].c_str(), flags, flags);
  const std::optional<size_t> row =
      is_heat_map ? plot_heat_map(table, layout.tables[name]) : plot_series(table);
  const ImVec2 corner = ImPlot::GetPlotPos();
  const ImVec2 size = ImPlot::GetPlotSize();
  ImPlot::EndPlot();
  if (size.x <= 0 || size.y <= 0) return;
  ImGui::SetCursorScreenPos(corner);
  if (ImGui::InvisibleButton("chart", size) && row) show_row(context, layout.picks, shown, *row);
  name_control(context, name + ".chart", row ? row_text(table, *row) : shown.kind->title);
}

}  // namespace

std::vector<ShownTable> shown_tables(const PanelContext& context) {
  std::vector<ShownTable> tables;
  for (const scene::ModifierItem& item : context.scene.modifiers()) {
    const scene::SourceItem& source = context.scene.sources()[item.source()];
    const scene::SourceStatus* status = context.evaluator.source_status(source.id);
    if (status == nullptr || !status->results.contains(item.id)) continue;
    const FramePointer& frame = status->results.at(item.id);
    if (const auto* found = find_in(frame->tables, item.kind->name))
      tables.push_back({item.kind, found, &source, frame});
  }
  return tables;
}

void save_chart(Layout& layout, const std::string& subject, const DataTable& table,
                const std::vector<std::string>& headings) {
  layout.file_dialog.show_export(subject, "png", [table, headings](io::OutputFile& file) {
    io::write_png(file, render::draw_chart(table, headings));
  });
}

void draw_table(PanelContext& context, Layout& layout, const ShownTable& shown,
                const std::string& name) {
  const DataTable& table = *shown.table;
  const bool has_chart = table.chart.shape != ChartShape::none;
  bool& shows_rows = layout.tables[name].shows_rows;
  if (has_chart && small_button(context, shows_rows ? "Chart###view" : "Rows###view",
                                name + ".view", "Show this table as a chart, or as rows."))
    shows_rows = !shows_rows;
  if (small_button(context, "CSV", name + ".save", "Save this table, as it is now.")) {
    layout.file_dialog.show_export(shown.kind->name, "csv", [table](io::OutputFile& file) {
      file.write(io::data_table_text(table));
    });
  }
  if (has_chart && small_button(context, "PNG", name + ".image", "Save this chart as an image."))
    save_chart(layout, shown.kind->name, table, headings_of(shown));
  const std::string title = text("{}, {}", shown.kind->title, counted(table.rows(), "row"));
  ImGui::Text(" %s", title.c_str());
  name_control(context, name, title);
  if (const std::optional<HeatMap>& map = layout.tables[name].heat_map;
      map && !shows_rows && table.chart.shape == ChartShape::heat_map)
    draw_key(table, *map);
  has_chart && !shows_rows ? draw_table_chart(context, layout, shown, name)
                           : draw_rows(context, layout.picks, shown, name);
}

}  // namespace corpuscle::app
