#include "molecule/measures/hydrogen_bonds.hpp"

#include "base/declare.hpp"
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
    const float radius = settings.as_float("radius");
    const Rgba colour = settings.colour("colour");
    Marks marks;
    for (const molecule::HydrogenBond& bond :
         finder_->find(input.frame, settings.as_float("distance"), settings.as_float("angle"))) {
      const auto first = static_cast<uint32_t>(marks.balls.size());
      marks.balls.push_back({positions[bond.hydrogen], radius, colour, bond.hydrogen});
      marks.balls.push_back({positions[bond.hydrogen] + bond.span, radius, colour, bond.acceptor});
      marks.sticks.push_back({first, first + 1});
    }
    LayerReport& report = new_report();
    report.value = marks.sticks.size();
    report.notes.push_back(
        text("Hydrogen bonds: {}.{}", with_commas(marks.sticks.size()),
             finder_->places_hydrogens() ? " Missing hydrogens are placed by geometry." : ""));
    return show(std::move(marks), input.frame.origin, 2.5F * radius);
  }

 private:
  std::optional<molecule::HydrogenBondFinder> finder_;
  uint64_t version_ = 0;
};

}  // namespace

const LayerKind& hydrogen_bonds_layer_kind() {
  static const Parameters own{
      declare::selection("selection", "not water",
                         "The donors and acceptors, which are its nitrogens and oxygens."),
      declare::number("distance", 3.5, {0, 10}, {2.5, 4},
                      "The farthest that a donor is from its acceptor.",
                      {.dimension = Dimension::length}),
      declare::number("angle", 150, {0, 180}, {90, 180},
                      "The least angle from the donor through its hydrogen to the acceptor. Where "
                      "a missing hydrogen is placed by geometry, it is 20 degrees less.",
                      {.dimension = Dimension::angle}),
      declare::colour("colour", "#3fb8d0", "The colour of the lines."),
      declare::length("radius", 0.07, {0.02, 0.3}, "The radius of the lines."),
      declare::choice("plot", "none", {"none", "count"}, "What to plot over the frames."),
      altlocs_parameter()};
  static const LayerKind kind{
      .name = "hydrogen_bonds",
      .title = "Hydrogen bonds",
      .help = "A dashed line for each hydrogen bond, found in each frame.",
      .parameters = layer_parameters(own),
      .make = make_layer<HydrogenBondsLayer>,
      .plottables = {{{"hydrogen_bonds", "Hydrogen bonds", Dimension::none, "count"}}}};
  return kind;
}

}  // namespace corpuscle::pipeline
