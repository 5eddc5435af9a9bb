#include "pipeline/gauge.hpp"

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"

namespace corpuscle {

size_t selections_measured(std::string_view quantity) {
  return quantity == "distance" ? 2 : quantity == "angle" ? 3 : quantity == "dihedral" ? 4 : 1;
}

std::string gauge_name(const Settings& layer) {
  if (layer.has("quantity")) return layer.word("quantity");
  if (!layer.has("plot") || layer.word("plot") == "none") return "";
  return layer.word("plot") == "count" ? "hydrogen_bonds" : layer.word("plot");
}

bool has_plot(const Settings& layer) {
  return layer.toggle("visible") && !gauge_name(layer).empty();
}

std::string gauge_title(const Settings& layer) {
  const std::string name = gauge_name(layer);
  return name == "rmsd"       ? "RMSD"
         : name == "gyration" ? "Radius of gyration"
                              : Parameter{name}.label();
}

bool gauge_alike(const Settings& a, const Settings& b) {
  return std::ranges::all_of(a.parameters(), [&](const Parameter& each) {
    return a[each.name] == b[each.name] || each.name.starts_with("colour") ||
           each.name.starts_with("map") ||
           is_one_of(each.name, "opacity radius clipped palette scale_palette");
  });
}

void Trace::add(const Frame& frame, double value) {
  frames.push_back(static_cast<double>(frame.index));
  times.push_back(frame.time.value_or(NAN));
  values.push_back(value);
}

std::vector<std::string> column_names(std::span<const Trace> traces) {
  std::vector<std::string> names;
  for (size_t i = 0; i < traces.size(); ++i) {
    const auto before = std::ranges::count(traces.first(i), traces[i].name, &Trace::name);
    names.push_back(before == 0 ? traces[i].name : text("{}_{}", traces[i].name, before + 1));
  }
  return names;
}

void write_traces(OutputFile& file, std::span<const Trace> traces) {
  file.write(text("frame,time,{}\n", join(column_names(traces), ",")));
  std::vector<size_t> rows(traces.size());
  const auto next_frame = [&](size_t i) {
    return rows[i] < traces[i].frames.size() ? traces[i].frames[rows[i]] : HUGE_VAL;
  };
  const auto cell = [](double value) { return std::isfinite(value) ? text("{:.9g}", value) : ""; };
  while (true) {
    double frame = HUGE_VAL;
    for (size_t i = 0; i < traces.size(); ++i) frame = std::min(frame, next_frame(i));
    if (frame == HUGE_VAL) return;
    double time = NAN;
    std::string cells;
    for (size_t i = 0; i < traces.size(); ++i) {
      cells += ',';
      if (next_frame(i) != frame) continue;
      time = traces[i].times[rows[i]];
      cells += cell(traces[i].values[rows[i]++]);
    }
    file.write(text("{:.0f},{}{}\n", frame, cell(time), cells));
  }
}

Gauge::Gauge(const LayerKind& kind, Settings settings, std::shared_ptr<const Series> series,
             Backend& backend)
    : settings_(std::move(settings)),
      series_(std::move(series)),
      run_(kind, backend, LayerRun::Purpose::measuring),
      buffers_(backend.device()) {
  if (settings_.has("map")) settings_.set("map", std::vector<std::string>());
}

Trace Gauge::empty_trace() const {
  const std::string name = gauge_name(settings_);
  const std::string length = series_->source().units().length;
  if (is_one_of(name, "angle dihedral")) return {name, "degrees"};
  if (name == "hydrogen_bonds" || length.empty()) return {name};
  return {name, length + (name == "area" ? "²" : name == "volume" ? "³" : "")};
}

double Gauge::measure(const FramePointer& frame, Progress& progress) {
  Progress within(&progress);
  const Geometry geometry = run_.compute(frame, settings_, within, series_);
  if (const auto report = run_.report()) return report->value.value_or(NAN);
  run_.write(buffers_.room_for(geometry));
  const Mesh mesh = buffers_.download_mesh(geometry);
  return gauge_name(settings_) == "area" ? mesh.area() : mesh.volume();
}

}  // namespace corpuscle
