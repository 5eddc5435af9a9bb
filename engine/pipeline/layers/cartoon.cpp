#include <algorithm>
#include <bit>

#include "base/declare.hpp"
#include "molecule/measures/secondary_structure.hpp"
#include "pipeline/layers/bases.hpp"
#include "pipeline/layers/kinds.hpp"
#include "surface/ribbons.hpp"

namespace corpuscle::pipeline {
namespace {

/// The ring atoms of a nucleotide's base. Empty if one is missing, as in a coarse-grained model.
std::optional<surface::BaseRings> base_rings(const Topology& topology, uint32_t trace) {
  constexpr uint32_t absent = surface::RibbonResidue::absent;
  constexpr std::array names{"N1", "C2", "N3", "C4", "C5", "C6", "N7", "C8", "N9"};
  std::array<uint32_t, names.size()> atoms{};
  atoms.fill(absent);
  const auto is_own = [&](size_t i) { return topology.residue[i] == topology.residue[trace]; };
  uint32_t first = trace;
  while (first > 0 && is_own(first - 1)) --first;
  for (uint32_t i = first; i < topology.count && is_own(i); ++i) {
    const size_t place = std::ranges::find(names, topology.labels("name")[i]) - names.begin();
    if (place < names.size()) atoms[place] = std::min(atoms[place], i);
  }
  if (contains(std::span(atoms).first(6), absent)) return std::nullopt;
  if (contains(atoms, absent)) atoms.back() = absent;
  return std::bit_cast<surface::BaseRings>(atoms);
}

/// The residues whose trace atoms are selected. Nucleic acids are thicker, and have rungs, except
/// in a tube.
std::vector<surface::RibbonResidue> ribbon_residues(std::span<const molecule::Monomer> monomers,
                                                    std::span<const uint32_t> chosen,
                                                    bool is_tube) {
  constexpr uint32_t absent = surface::RibbonResidue::absent;
  static_assert(absent == molecule::Monomer::absent);
  std::vector<surface::RibbonResidue> residues;
  bool was_chosen = false;
  for (const molecule::Monomer& each : monomers) {
    const auto place = std::ranges::lower_bound(chosen, each.trace);
    const bool is_chosen = place != chosen.end() && *place == each.trace;
    if (is_chosen)
      residues.push_back(
          {each.trace, each.c, each.has_peptide() ? each.o : absent, is_tube ? absent : each.base,
           static_cast<uint32_t>(place - chosen.begin()), was_chosen ? each.longest_gap() : 0,
           each.is_nucleic && !is_tube ? 3.0F : 1.0F});
    was_chosen = is_chosen;
  }
  return residues;
}

/// A tube is a cartoon that has no width, and so draws every residue as coil.
template <bool IsTube>
class CartoonLayer final : public ExtrudedLayer {
 public:
  explicit CartoonLayer(Backend& backend)
      : ExtrudedLayer(backend),
        device_(backend.device()),
        dssp_(backend.make<molecule::Dssp>()),
        builder_(backend.make<surface::RibbonBuilder>()) {}

  FramePointer complete(const FramePointer& frame) override {
    const Array<float> structures = dssp_->structures(*frame);
    auto completed = std::make_shared<Frame>(*frame);
    completed->columns["structure"] = {structures};
    return completed;
  }

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    const Frame& frame = input.frame;
    if (frame.topology != topology_) monomers_ = molecule::find_monomers(*frame.topology);
    topology_ = frame.topology;
    const std::string bases = IsTube ? "rungs" : input.settings.word("bases");
    if (input.particles.version != particles_version_ || bases != bases_shown_) {
      std::vector<surface::RibbonResidue> residues =
          ribbon_residues(monomers_, input.particles.indices.host(), IsTube);
      std::vector<surface::BaseRings> rings;
      for (surface::RibbonResidue& each : residues) {
        if (bases == "rungs" || each.base == surface::RibbonResidue::absent) continue;
        if (const auto own = base_rings(*topology_, each.trace)) {
          each.rings = rings.size();
          rings.push_back(*own);
        }
      }
      residues_.upload(residues);
      bases_.upload(rings);
    }
    particles_version_ = input.particles.version;
    bases_shown_ = bases;
    const std::span<const surface::Extrusion> extrusions = builder_->build(
        {residues_.data(), residues_.size(), frame.positions.on(device_).data(),
         IsTube ? nullptr : frame.column("structure")->values.on(device_).data(),
         input.particles.colours.on(device_).data(), input.settings.as_float("radius"),
         IsTube ? 0 : input.settings.as_float("width"), bases_.data(), bases == "slabs"});
    constexpr size_t few = 6000;
    constexpr size_t many = 200'000;
    return show(extrusions,
                extrusions.size() > many  ? 2
                : extrusions.size() > few ? 4
                                          : 8,
                frame.origin, input.settings.as_float("opacity"));
  }

  bool is_routine(const Frame& frame, const Settings& /*settings*/) const override {
    return frame.topology == topology_;
  }

 private:
  Device& device_;
  std::unique_ptr<molecule::Dssp> dssp_;
  std::unique_ptr<surface::RibbonBuilder> builder_;
  std::shared_ptr<const Topology> topology_;
  std::vector<molecule::Monomer> monomers_;
  Buffer<surface::RibbonResidue> residues_{device_};
  Buffer<surface::BaseRings> bases_{device_};
  std::string bases_shown_;
  uint64_t particles_version_ = 0;
};

Parameters chain_parameters(const Parameters& own) {
  const Parameters opacity{declare::fraction(
      "opacity", 1, "The opacity of this layer, from 0 (invisible) to 1 (opaque).")};
  Parameters all =
      with_initial(particle_layer_parameters(own + opacity), "selection", "protein or nucleic");
  Parameter& colour_by = *std::ranges::find(all, "colour_by", &Parameter::name);
  colour_by.initial = "chain";
  colour_by.choices = {"chain", "structure", "residue", "single"};
  colour_by.help =
      "The property that colours the residues: chain, secondary structure, residue (by its "
      "chemistry), a single colour, or any column.";
  return all;
}

}  // namespace

const LayerKind& cartoon_layer_kind() {
  static const Parameters own{
      declare::length("width", 2.3, {1, 4}, "The width of helices and strands."),
      declare::length("radius", 0.26, {0.1, 0.8},
                      "The radius of coils. It also sets the thickness of helices and strands."),
      declare::choice("bases", "slabs", {"slabs", "rings", "rungs"},
                      "The shape of a nucleotide's base.", {.needs = Needs::bases})};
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
