#include "pipeline/measurement.hpp"

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"

namespace corpuscle {

size_t selections_measured(std::string_view quantity) {
  return quantity == "distance" ? 2 : quantity == "angle" ? 3 : quantity == "dihedral" ? 4 : 1;
}

std::string quantity_name(const Settings& layer) {
  if (layer.has("quantity")) return layer.word("quantity");
  if (!layer.has("plot") || layer.word("plot") == "none") return "";
  return layer.word("plot") == "count" ? "hydrogen_bonds" : layer.word("plot");
}

bool has_plot(const Settings& layer) {
  return layer.toggle("visible") && !quantity_name(layer).empty();
}

std::string quantity_title(const Settings& layer) {
  const std::string name = quantity_name(layer);
  return name == "rmsd"       ? "RMSD"
         : name == "gyration" ? "Radius of gyration"
                              : Parameter{name}.label();
}

bool measure_alike(const Settings& a, const Settings& b) {
  return std::ranges::all_of(a.parameters(), [&](const Parameter& each) {
    return a[each.name] == b[each.name] || each.name.starts_with("colour") ||
           each.name.starts_with("map") ||
           is_one_of(each.name, "opacity radius clipped palette scale_palette");
  });
}

void TimeSeries::add(const Frame& frame, double value) {
  frames.push_back(static_cast<double>(frame.index));
  times.push_back(frame.time.value_or(NAN));
  values.push_back(value);
}

std::vector<std::string> column_names(std::span<const TimeSeries> all_series) {
  std::vector<std::string> names;
  for (size_t i = 0; i < all_series.size(); ++i) {
    const auto before =
        std::ranges::count(all_series.first(i), all_series[i].name, &TimeSeries::name);
    names.push_back(before == 0 ? all_series[i].name
                                : text("{}_{}", all_series[i].name, before + 1));
  }
  return names;
}

void write_time_series(OutputFile& file, std::span<const TimeSeries> all_series) {
  file.write(text("frame,time,{}\n", join(column_names(all_series), ",")));
  std::vector<size_t> rows(all_series.size());
  const auto next_frame = [&](size_t i) {
    return rows[i] < all_series[i].frames.size() ? all_series[i].frames[rows[i]] : HUGE_VAL;
  };
  const auto cell = [](double value) { return std::isfinite(value) ? text("{:.9g}", value) : ""; };
  while (true) {
    double frame = HUGE_VAL;
    for (size_t i = 0; i < all_series.size(); ++i) frame = std::min(frame, next_frame(i));
    if (frame == HUGE_VAL) return;
    double time = NAN;
    std::string cells;
    for (size_t i = 0; i < all_series.size(); ++i) {
      cells += ',';
      if (next_frame(i) != frame) continue;
      time = all_series[i].times[rows[i]];
      cells += cell(all_series[i].values[rows[i]++]);
    }
    file.write(text("{:.0f},{}{}\n", frame, cell(time), cells));
  }
}

Measurement::Measurement(const LayerKind& kind, Settings settings,
                         std::shared_ptr<const ModifierChain> chain, Backend& backend)
    : settings_(std::move(settings)),
      chain_(std::move(chain)),
      run_(kind, backend, LayerRun::Purpose::measuring),
      buffers_(backend.device()) {
  if (settings_.has("map")) settings_.set("map", std::vector<std::string>());
}

TimeSeries Measurement::empty_series() const {
  const std::string name = quantity_name(settings_);
  const std::string length = chain_->source().units().length;
  if (is_one_of(name, "angle dihedral")) return {name, "degrees"};
  if (name == "hydrogen_bonds" || length.empty()) return {name};
  return {name, length + (name == "area" ? "²" : name == "volume" ? "³" : "")};
}

double Measurement::measure(const FramePointer& frame, Progress& progress) {
  Progress within(&progress);
  const Geometry geometry = run_.compute(frame, settings_, within, chain_);
  if (const auto report = run_.report()) return report->value.value_or(NAN);
  run_.write(buffers_.room_for(geometry));
  const Mesh mesh = buffers_.download_mesh(geometry);
  return quantity_name(settings_) == "area" ? mesh.area() : mesh.volume();
}

}  // namespace corpuscle
