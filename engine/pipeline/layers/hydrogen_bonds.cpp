#include "molecule/measures/hydrogen_bonds.hpp"

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "pipeline/layer.hpp"
#include "pipeline/layers/kinds.hpp"

namespace corpuscle::pipeline {
namespace {

class HydrogenBondsLayer final : public Layer {
 public:
  explicit HydrogenBondsLayer(Backend& backend)
      : finder_(backend.make<molecule::HydrogenBondFinder>()) {}

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    const Settings& settings = input.settings;
    if (version_ != input.particles.version) {
      version_.reset();
      places_hydrogens_ =
          finder_->choose(input.frame, input.particles.indices, input.particles.others);
      version_ = input.particles.version;
    }
    radius_ = settings.as_float("radius");
    colour_ = settings.colour("colour");
    const size_t count =
        finder_->find(input.frame, settings.as_float("distance"), settings.as_float("angle"))
            .size();
    LayerReport& report = new_report();
    report.value = count;
    report.notes.push_back(
        text("Hydrogen bonds: {}.{}", with_commas(count),
             places_hydrogens_ ? " Missing hydrogens are placed by geometry." : ""));
    return {
        .points = 2 * count, .links = count, .origin = input.frame.origin, .dash = 2.5F * radius_};
  }

  void write(GeometryMemory memory) override {
    finder_->draw(radius_, colour_, static_cast<Ball*>(memory.points),
                  static_cast<Bond*>(memory.links));
  }

 private:
  std::unique_ptr<molecule::HydrogenBondFinder> finder_;
  std::optional<uint64_t> version_;
  bool places_hydrogens_ = false;
  float radius_ = 0;
  Rgba colour_ = 0;
};

}  // namespace

const LayerKind& hydrogen_bonds_layer_kind() {
  static const Parameters own{
      declare::selection(
          "selection", "not water",
          "The atoms to search. Their nitrogens and oxygens are the donors and acceptors. A line "
          "starts at the hydrogen if that is selected too, and otherwise at the donor."),
      declare::selection("with", "",
                         "A second selection. If it is given, only hydrogen bonds between the two "
                         "selections are found."),
      declare::number("distance", 3.5, {0, 10}, {2.5, 4},
                      "The maximum distance between donor and acceptor.",
                      {.dimension = Dimension::length}),
      declare::number("angle", 150, {0, 180}, {90, 180},
                      "The minimum donor-hydrogen-acceptor angle. The limit is 20 degrees lower "
                      "where a missing hydrogen is placed by geometry.",
                      {.dimension = Dimension::angle}),
      declare::colour("colour", "#3fb8d0", "The colour of the lines."),
      declare::length("radius", 0.07, {0.02, 0.3}, "The radius of the lines."),
      declare::needing(
          Needs::frames,
          declare::choice("plot", "none", {"none", "count"},
                          "With count, the number of hydrogen bonds in each frame is plotted.")),
      altlocs_parameter()};
  static const LayerKind kind{
      .name = "hydrogen_bonds",
      .title = "Hydrogen bonds",
      .help = "A dashed line for each hydrogen bond, found in each frame.",
      .parameters = layer_parameters(own),
      .make = make_layer<HydrogenBondsLayer>,
      .plottables = {{{"hydrogen_bonds", "Hydrogen bonds", Dimension::none, true, "count"}}},
      .second_selection = "with"};
  return kind;
}

}  // namespace corpuscle::pipeline
