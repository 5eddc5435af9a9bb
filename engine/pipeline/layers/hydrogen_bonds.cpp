#include "molecule/measures/hydrogen_bonds.hpp"

#include "base/strings.hpp"
#include "pipeline/layers/bases.hpp"
#include "pipeline/layers/kinds.hpp"

namespace corpuscle::pipeline {
namespace {

class HydrogenBondsLayer final : public MarksLayer {
 public:
  using MarksLayer::MarksLayer;

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    const Settings& settings = input.settings;
    if (!finder_ || version_ != input.particles.version)
      finder_.emplace(*input.frame.topology, input.particles.indices.host());
    version_ = input.particles.version;
    const std::span<const vec3> positions = input.frame.positions.host();
    const auto radius = static_cast<float>(settings.number("radius"));
    const Rgba colour = settings.colour("colour");
    Marks marks;
    for (const molecule::HydrogenBond& bond :
         finder_->find(input.frame, static_cast<float>(settings.number("distance")),
                       static_cast<float>(settings.number("angle")))) {
      const auto first = static_cast<uint32_t>(marks.balls.size());
      marks.balls.push_back({positions[bond.hydrogen], radius, colour, bond.hydrogen});
      marks.balls.push_back({positions[bond.hydrogen] + bond.span, radius, colour, bond.acceptor});
      marks.sticks.push_back({first, first + 1});
    }
    report_ = std::make_shared<LayerReport>();
    report_->value = marks.sticks.size();
    report_->notes.push_back(
        text("Hydrogen bonds: {}.{}", with_commas(marks.sticks.size()),
             finder_->places_hydrogens() ? " Missing hydrogens are placed by geometry." : ""));
    return show(std::move(marks), input.frame.origin, 2.5F * radius);
  }

  std::shared_ptr<const LayerReport> report() const override { return report_; }

 private:
  std::optional<molecule::HydrogenBondFinder> finder_;
  uint64_t version_ = 0;
  std::shared_ptr<LayerReport> report_;
};

}  // namespace

const LayerKind& hydrogen_bonds_layer_kind() {
  static const LayerKind kind{
      .name = "hydrogen_bonds",
      .title = "Hydrogen bonds",
      .help = "A dashed line for each hydrogen bond, found in each frame.",
      .parameters = layer_parameters(
          {{.name = "selection",
            .control = Control::selection,
            .initial = "not water",
            .help = "The donors and acceptors, which are its nitrogens and oxygens."},
           {.name = "distance",
            .control = Control::number,
            .initial = 3.5,
            .help = "The farthest that a donor is from its acceptor.",
            .dimension = Dimension::length,
            .allowed = {0, 10},
            .usual = {2.5, 4}},
           {.name = "angle",
            .control = Control::number,
            .initial = 150.0,
            .help = "The least angle from the donor through its hydrogen to the acceptor. Where a "
                    "missing hydrogen is placed by geometry, it is 20 degrees less.",
            .dimension = Dimension::angle,
            .allowed = {0, 180},
            .usual = {90, 180}},
           {.name = "colour",
            .control = Control::colour,
            .initial = "#3fb8d0",
            .help = "The colour of the lines."},
           {.name = "radius",
            .control = Control::number,
            .initial = 0.07,
            .help = "The radius of the lines.",
            .dimension = Dimension::length,
            .allowed = {1e-9, 1e9},
            .usual = {0.02, 0.3}},
           {.name = "plot",
            .control = Control::choice,
            .initial = "none",
            .help = "What to plot over the frames.",
            .choices = {"none", "count"}},
           altlocs_parameter()}),
      .make = make_layer<HydrogenBondsLayer>,
      .plottables = {{{"hydrogen_bonds", "Hydrogen bonds", Dimension::none, "count"}}}};
  return kind;
}

}  // namespace corpuscle::pipeline
