#include <algorithm>

#include "base/declare.hpp"
#include "pipeline/layers/bases.hpp"
#include "pipeline/layers/kinds.hpp"

namespace corpuscle::pipeline {
namespace {

void extrude_rung(vec3 from, vec3 to, float radius, Rgba colour,
                  std::vector<surface::Extrusion>& extrusions) {
  const vec3 side = side_of(to - from);
  continue_sweeps(
      extrusions,
      {{from, to - from, side, vec2(radius)}, {to, to - from, side, vec2(radius)}, colour});
  end_sweeps(extrusions);
}

/// A tube is a cartoon that has no width, and so draws every residue as coil.
template <bool IsTube>
class CartoonLayer final : public ExtrudedLayer {
 public:
  using ExtrudedLayer::ExtrudedLayer;

  FramePointer complete(const FramePointer& frame) override {
    const Topology& topology = *frame->topology;
    if (frame->topology != topology_) monomers_ = molecule::find_monomers(topology);
    topology_ = frame->topology;
    structures_ = molecule::secondary_structure(monomers_, frame->positions.host());
    const auto numbers = mapped(structures_, [](auto each) { return static_cast<float>(each); });
    auto completed = std::make_shared<Frame>(*frame);
    completed->columns["structure"] =
        number_column(molecule::by_atom<float>(topology, monomers_, numbers, 0));
    return completed;
  }

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    const std::span<const vec3> positions = input.frame.positions.host();
    const std::span<const uint32_t> chosen = input.particles.indices.host();
    const std::span<const Rgba> colours = input.particles.colours.host();

    const float radius = input.settings.as_float("radius");
    const auto width = IsTube ? 0 : input.settings.as_float("width");
    std::vector<surface::Extrusion> extrusions;
    std::vector<RibbonNode> nodes;
    for (size_t i = 0; i <= monomers_.size(); ++i) {
      const auto place = i < monomers_.size() ? std::ranges::lower_bound(chosen, monomers_[i].trace)
                                              : chosen.end();
      const bool is_chosen = place != chosen.end() && *place == monomers_[i].trace;
      if (!nodes.empty() &&
          (!is_chosen || !molecule::are_linked(monomers_[i - 1], monomers_[i], positions))) {
        const float thickening = monomers_[i - 1].is_nucleic && !IsTube ? 3 : 1;
        if (nodes.size() > 1) extrude_ribbon(nodes, {thickening * radius, width}, extrusions);
        nodes.clear();
      }
      if (!is_chosen) continue;
      const molecule::Monomer& monomer = monomers_[i];
      RibbonNode node{positions[monomer.trace], std::nullopt,
                      IsTube ? molecule::Structure::coil : structures_[i],
                      colours[place - chosen.begin()]};
      if (monomer.has_peptide()) node.carbonyl = positions[monomer.o] - positions[monomer.c];
      nodes.push_back(node);
      constexpr float longest_rung = 12;
      if (!IsTube && monomer.base != molecule::Monomer::absent &&
          glm::distance(node.place, positions[monomer.base]) < longest_rung)
        extrude_rung(node.place, positions[monomer.base], 1.6F * radius, node.colour, extrusions);
    }
    constexpr size_t many = 200'000;
    return show(extrusions, extrusions.size() > many ? 2 : 4, input.frame.origin);
  }

  bool is_routine(const Frame& frame, const Settings& /*settings*/) const override {
    return frame.topology == topology_;
  }

 private:
  std::shared_ptr<const Topology> topology_;
  std::vector<molecule::Monomer> monomers_;
  std::vector<molecule::Structure> structures_;
};

Parameters chain_parameters(const Parameters& own) {
  Parameters all = with_initial(particle_layer_parameters(own), "selection", "protein or nucleic");
  Parameter& colour_by = *std::ranges::find(all, "colour_by", &Parameter::name);
  colour_by.initial = "chain";
  colour_by.choices = {"chain", "structure", "residue", "single"};
  colour_by.help =
      "What gives residues their colours: chain, secondary structure, residue (by its chemistry), "
      "a single colour, or any column.";
  return all;
}

}  // namespace

const LayerKind& cartoon_layer_kind() {
  static const Parameters own{
      declare::length("width", 2.3, {1, 4}, "The width of helices and strands."),
      declare::length("radius", 0.26, {0.1, 0.8},
                      "The radius of coils, which sets the thickness of the rest.")};
  static const LayerKind kind{
      "cartoon", "Cartoon",
      "Helices, strands and nucleic acids, with secondary structure found in each frame.",
      chain_parameters(own), make_layer<CartoonLayer<false>>};
  return kind;
}

const LayerKind& tube_layer_kind() {
  static const Parameters own{declare::length("radius", 0.5, {0.1, 2}, "The radius of the tube.")};
  static const LayerKind kind{"tube", "Tube", "A smooth tube along each chain.",
                              chain_parameters(own), make_layer<CartoonLayer<true>>};
  return kind;
}

}  // namespace corpuscle::pipeline
