#include "pipeline/measurement.hpp"

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"

namespace corpuscle::pipeline {

size_t selections_measured(std::string_view quantity) {
  return quantity == "distance" ? 2 : quantity == "angle" ? 3 : quantity == "dihedral" ? 4 : 1;
}

bool measure_alike(const Settings& a, const Settings& b) {
  return std::ranges::all_of(a.parameters(), [&](const Parameter& each) {
    return a[each.name] == b[each.name] || each.name.starts_with("colour") ||
           each.name.starts_with("map") ||
           is_one_of(each.name, "name opacity radius clipped palette scale_palette");
  });
}

Measurement::Measurement(const Plotted& plotted, Backend& backend) : plotted_(plotted) {
  if (plotted.layer == nullptr) return;
  Settings settings = plotted.settings;
  for (const Parameter& each : settings.parameters()) {
    if (each.name == "map") settings.set("map", each.initial);  // which only colours
  }
  layer_.emplace(*plotted.layer, std::move(settings), plotted.chain, backend);
}

TimeSeries Measurement::empty_series() const {
  return {plotted_.scalar->name,
          plotted_.chain->source().units().name_of(plotted_.scalar->dimension)};
}

double Measurement::measure(const FramePointer& frame, Progress& progress) {
  if (!layer_) return frame->scalars.at(plotted_.scalar->name);
  Progress within(&progress);
  if (const auto& report = layer_->evaluate(frame, within).report)
    return report->value.value_or(NAN);
  const MeshMeasures measures = layer_->measures();
  return plotted_.scalar->dimension == Dimension::area ? measures.area : measures.volume;
}

}  // namespace corpuscle::pipeline
