#include <algorithm>
#include <cmath>

#include "base/declare.hpp"
#include "pipeline/layers/kinds.hpp"
#include "pipeline/maps/map_display.hpp"
#include "pipeline/maps/map_report.hpp"

namespace corpuscle::pipeline {
namespace {

Value rounded_level(double value) {
  return text("{:.3g}", value);
}

std::vector<Assignment> density_levels(const Grid& map) {
  const std::span<const float> values = map.values.host();
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  double variance = 0;
  for (const double value : values) mean += value / count;
  for (const double value : values) variance += (value - mean) * (value - mean) / count;
  const double step = std::min(std::sqrt(variance), (std::ranges::max(values) - mean) / 5);
  return {{"holds", "density"},
          {"level", rounded_level(mean + 1.5 * step)},
          {"deep_level", rounded_level(mean + 3.5 * step)},
          {"slice_level", rounded_level(mean)}};
}

class MapLayer final : public Layer {
 public:
  explicit MapLayer(Backend& backend) : display_(backend) {}

  Geometry compute(const LayerInput& input, Progress& progress) override {
    if (!input.frame.grid && input.chain && input.chain->is_summing()) return {};
    if (!input.frame.grid)
      fail(
          "This source has no map. Open a .dx, .mrc or .cube file, or add an ILS layer or a "
          "density modifier.");
    // A copy that is kept also keeps its values on the device.
    const Grid& grid = *input.frame.grid;
    if (grid.values.host().data() != grid_.values.host().data()) grid_ = grid;
    auto& report = new_report<MapReport>();
    report.map.energies = grid_;
    report.unit = EnergyUnit::of(input.settings);
    if (input.settings.word("holds") == "energy") {
      analyse_map(report, input.settings, input.frame, {}, progress);
    } else {
      const auto [lowest, highest] = std::ranges::minmax(grid.values.host());
      report.densities = {lowest, highest};
    }
    Settings settings = input.settings;
    if (settings.word("holds") == "density" && settings.number("level") == 0 &&
        settings.number("deep_level") == 0)
      settings = assigned(settings, density_levels(grid));
    Geometry geometry = display_.describe(report, settings);
    grid_ = report.map.energies;
    return geometry;
  }

  void write(GeometryMemory memory) override { display_.write(memory); }

 private:
  MapDisplay display_;
  Grid grid_;
};

Parameters map_parameters() {
  const Parameters own{
      declare::choice("holds", "energy", {"energy", "density"},
                      "What the map contains: an energy in kT, whose isosurfaces enclose low "
                      "values, or a density, whose isosurfaces enclose high values. For a density, "
                      "if level and deep_level are both 0, they are chosen automatically."),
      declare::number("temperature", 300, {0.01, 1e6}, {100, 500},
                      "The temperature used to convert kT to kcal/mol or kJ/mol.",
                      {.dimension = Dimension::temperature, .only_when = {"holds", "energy"}})};
  Parameters shared = map_display_parameters() + site_parameters();
  for (Parameter& each : shared) {
    if (each.name == "unit" || !each.group.empty()) each.only_when = {"holds", "energy"};
  }
  return layer_parameters(own) + shared;
}

}  // namespace

const LayerKind& map_layer_kind() {
  static const LayerKind kind{"map", "Map",
                              "A volumetric map, read from a file or computed by a modifier.",
                              map_parameters(), make_layer<MapLayer>};
  return kind;
}

std::vector<Assignment> suitable_levels(const Grid& map) {
  const std::span<const float> values = map.values.host();
  const auto count = static_cast<double>(values.size());
  const auto [lowest, highest] = std::ranges::minmax(values);
  // A free energy is capped where the probe clashes, so many voxels share its highest value.
  if (highest > 0 &&
      static_cast<double>(std::ranges::count(values, highest)) > std::max(1.0, count / 100)) {
    const double level = lowest < -1 ? lowest / 4 : lowest + 3;
    return {{"level", rounded_level(level)},
            {"site_level", rounded_level(level)},
            {"deep_level", rounded_level(level + (lowest - level) * 0.6)}};
  }
  return density_levels(map);
}

}  // namespace corpuscle::pipeline
