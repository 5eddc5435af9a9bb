#include "app/panels/particle_table.hpp"

#include <implot.h>

#include <algorithm>
#include <cmath>

#include "app/panels/theme.hpp"
#include "base/strings.hpp"
#include "molecule/attributes.hpp"

namespace corpuscle::app {
namespace {

struct Column {
  std::string name;
  std::function<std::string(uint32_t)> cell;
};

std::vector<Column> columns_of(const Frame& frame, const std::string& length_unit) {
  constexpr size_t most = 64;
  std::vector<Column> columns{{"index", [](uint32_t i) { return std::to_string(i); }}};
  if (!frame.ids.empty())
    columns.push_back({"id", [&](uint32_t i) { return std::to_string(frame.ids.host()[i]); }});
  for (const std::string& name : molecule::text_attributes(frame)) {
    const TextColumn* labels = molecule::find_text(frame, name);
    if (labels->labels().size() > 1 || (labels->size() > 0 && !(*labels)[0].empty()))
      columns.push_back({name, [labels](uint32_t i) { return (*labels)[i]; }});
  }
  if (frame.topology->residue_count() > 1)
    columns.push_back(
        {"resid", [&](uint32_t i) { return std::to_string(frame.topology->resid[i]); }});
  for (int axis = 0; axis < 3; ++axis)
    columns.push_back({{"xyz"[axis]}, [&, axis](uint32_t i) {
                         return text("{:.6g}",
                                     frame.origin[axis] + frame.positions.host()[i][axis]);
                       }});
  for (const std::string& name : molecule::number_attributes(frame)) {
    const NumberColumn* numbers = frame.column(name);
    if (numbers == nullptr || columns.size() == most) continue;
    const auto cell = [numbers](uint32_t i) {
      if (numbers->is_integer() && numbers->width == 1)
        return numbers->visit([&](const auto& exact) { return text("{}", exact.host()[i]); });
      std::string words;
      for (const float each : numbers->values.host().subspan(i * numbers->width, numbers->width))
        words += readable(each, 5) + "  ";
      return words;
    };
    columns.push_back({with_unit(name, numbers->dimension, length_unit), cell});
  }
  return columns;
}

void draw_rows(PanelContext& context, Picks& picks, const scene::SourceItem& item,
               const pipeline::LayerStatus& status, float width) {
  const uint64_t source = item.id;
  const std::vector<Column> columns = columns_of(*status.frame, item.source->units().length);
  const std::span<const uint32_t> chosen = status.chosen.host();
  scrolling_table(mapped(columns, &Column::name), chosen.size(), width, [&](int row) {
    const uint32_t particle = chosen[row];
    const std::string index = columns[0].cell(particle);
    ImGui::TableNextColumn();
    if (ImGui::Selectable(index.c_str(),
                          picks.source == source && contains(picks.particles, particle),
                          ImGuiSelectableFlags_SpanAllColumns))
      picks.toggle({source, particle});
    name_control(context, "table." + index, "");
    for (const Column& column : std::span(columns).subspan(1)) {
      if (ImGui::TableNextColumn()) ImGui::TextUnformatted(column.cell(particle).c_str());
    }
  });
}

}  // namespace

void ParticleTable::count(const pipeline::LayerStatus& status) {
  constexpr size_t bar_count = 40;
  const std::vector<double> all = molecule::find_numbers(*status.frame, column_);
  std::vector<double> values;
  for (const uint32_t i : status.chosen.host()) {
    if (std::isfinite(all[i])) values.push_back(all[i]);
  }
  bars_.assign(bar_count, 0);
  const auto [low, high] =
      values.empty() ? std::ranges::minmax_result<double>{} : std::ranges::minmax(values);
  range_ = high > low ? Range{low, high} : Range{low - 0.5, low + 0.5};
  double mean = 0;
  for (const double value : values) {
    ++bars_[static_cast<size_t>(
        std::fmin(bar_count * (value - range_.low) / (range_.high - range_.low), bar_count - 1))];
    mean += value / static_cast<double>(values.size());
  }
  summary_ = text("{} to {}, mean {}", readable(low, 4), readable(high, 4), readable(mean, 4));
}

void ParticleTable::draw_histogram(PanelContext& context, const pipeline::LayerStatus& status) {
  const std::vector<std::string> names = molecule::number_attributes(*status.frame);
  if (!contains(names, column_)) column_ = "x";
  ImGui::SetNextItemWidth(em(7));
  if (ImGui::BeginCombo("##column", column_.c_str(), ImGuiComboFlags_HeightLarge)) {
    for (const std::string& name : names) {
      ImGui::PushID(static_cast<int>(&name - names.data()));
      if (list_row(name, "", name == column_)) column_ = name;
      name_control(context, "table.column." + name, "");
      ImGui::PopID();
    }
    ImGui::EndCombo();
  }
  name_control(context, "table.column", "The column of the histogram.");
  // While frames play, counting takes a fifth of the time at most.
  const std::tuple wanted(column_, &status, context.evaluator.layers().version());
  if (counted_ != wanted &&
      (!context.scene.timeline().toggle("playing") || since_counting_.ms() > 4 * counting_ms_ ||
       std::get<0>(counted_) != column_)) {
    since_counting_.lap_ms();
    count(status);
    counted_ = wanted;
    counting_ms_ = since_counting_.lap_ms();
  }
  ImGui::SameLine();
  ImGui::TextDisabled("%s", summary_.c_str());
  name_control(context, "table.summary", summary_);
  if (!begin_plain_plot("##histogram")) return;
  ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_AutoFit);
  ImPlot::SetupAxisLimits(ImAxis_Y1, 0, 1.05 * std::ranges::max(bars_), ImPlotCond_Always);
  const double width = (range_.high - range_.low) / static_cast<double>(bars_.size());
  std::vector<double> middles(bars_.size());
  for (size_t i = 0; i < middles.size(); ++i)
    middles[i] = range_.low + (static_cast<double>(i) + 0.5) * width;
  ImPlot::SetNextFillStyle(ImGui::ColorConvertU32ToFloat4(tint::accent));
  ImPlot::PlotBars("counts", middles.data(), bars_.data(), static_cast<int>(bars_.size()),
                   0.85 * width);
  ImPlot::EndPlot();
}

void ParticleTable::draw(PanelContext& context, Picks& picks, const scene::LayerItem& layer) {
  const pipeline::LayerStatus* status = context.evaluator.layers().status(layer.id);
  if (status == nullptr || status->chosen.empty())
    return paragraph(
        "This table lists the particles of the layer that is chosen in the sidebar. That layer has "
        "no particles.",
        tint::muted);
  ImGui::PushFont(nullptr, 0.9F * ImGui::GetStyle().FontSizeBase);
  draw_rows(context, picks, context.scene.sources()[layer.source()], *status,
            0.6F * ImGui::GetContentRegionAvail().x);
  ImGui::SameLine();
  ImGui::BeginChild("histogram", {0, 0}, 0, ImGuiWindowFlags_NoScrollbar);
  draw_histogram(context, *status);
  ImGui::EndChild();
  ImGui::PopFont();
}

}  // namespace corpuscle::app
