#include "molecule/chemistry/bonds.hpp"

#include "molecule/chemistry/residues.hpp"
#include "pipeline/layers/bases.hpp"
#include "pipeline/layers/kinds.hpp"

namespace corpuscle::pipeline {
namespace {

/// The bonds between chosen particles, by their places among the chosen.
std::vector<Bond> bonds_among(const Topology& topology, const std::vector<Bond>& all,
                              std::span<const uint32_t> chosen) {
  constexpr uint32_t absent = UINT32_MAX;
  std::vector<uint32_t> place(topology.count, absent);
  for (uint32_t i = 0; i < chosen.size(); ++i) place[chosen[i]] = i;
  // Rigid water models list the distance between their hydrogens as a bond.
  const auto is_water_brace = [&](const Bond& bond) {
    return topology.atomic_number[bond.first] == 1 && topology.atomic_number[bond.second] == 1 &&
           molecule::residue_kind(topology.labels("resname")[bond.first]) ==
               molecule::ResidueKind::water;
  };
  std::vector<Bond> bonds;
  for (const Bond& bond : all) {
    if (place[bond.first] != absent && place[bond.second] != absent && !is_water_brace(bond)) {
      bonds.push_back({place[bond.first], place[bond.second]});
    }
  }
  return bonds;
}

template <bool HasBalls>
class BondsLayer final : public BallsLayer {
 public:
  explicit BondsLayer(Backend& backend) : BallsLayer(backend), bonds_(device()) {}

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    const Frame& frame = input.frame;
    const Topology& topology = *frame.topology;
    const std::span<const uint32_t> chosen = input.particles.indices.host();
    recomputes_ = input.settings.toggle("each_frame");
    if (recomputes_) {
      bonds_.upload(bonds_among(
          topology,
          molecule::bonds_by_distance(topology, frame.positions.host(), frame.cell, chosen),
          chosen));
      particles_version_ = 0;
    } else if (input.particles.version != particles_version_) {
      bonds_.upload(bonds_among(topology, topology.bonds(), chosen));
      particles_version_ = input.particles.version;
    }
    const auto radius = static_cast<float>(input.settings.number("radius"));

    Geometry geometry = show(
        input.particles.view(frame, device()),
        HasBalls
            ? surface::BallSize{.scale = static_cast<float>(input.settings.number("radius_scale"))}
            : surface::BallSize{.fixed = radius});
    geometry.links = bonds_.size();
    geometry.cell = frame.cell;
    if (HasBalls) geometry.stick_radius = radius;
    return geometry;
  }

  void write(GeometryMemory memory) override {
    BallsLayer::write(memory);
    device().copy(memory.links, bonds_.data(), bonds_.span().size_bytes());
  }

  bool is_routine(const Frame& /*frame*/, const Settings& settings) const override {
    return settings.toggle("each_frame") == recomputes_;
  }

 private:
  bool recomputes_ = false;
  Buffer<Bond> bonds_;
  uint64_t particles_version_ = 0;
};

Parameters bond_parameters(double radius, const Parameters& more) {
  Parameters own{
      {.name = "radius",
       .control = Control::number,
       .initial = radius,
       .help = "The radius of the sticks.",
       .dimension = Dimension::length,
       .allowed = {1e-9, 1e9},
       .usual = {0.02, 0.8}},
      {.name = "each_frame",
       .control = Control::toggle,
       .initial = false,
       .help = "Find bonds by distance anew in each frame, so that they form and break."}};
  own.insert(own.end(), more.begin(), more.end());
  return particle_layer_parameters(own);
}

}  // namespace

const LayerKind& bonds_layer_kind() {
  static const LayerKind kind{"bonds", "Licorice", "A stick for each bond, with round ends.",
                              bond_parameters(0.2, {}), make_layer<BondsLayer<false>>};
  return kind;
}

const LayerKind& ball_and_stick_layer_kind() {
  static const LayerKind kind{
      "ball_and_stick", "Ball and stick",
      "A small sphere for each atom, and a stick for each bond.",
      bond_parameters(0.13, {{.name = "radius_scale",
                              .control = Control::number,
                              .initial = 0.24,
                              .help = "A ball's radius, as a multiple of its particle's.",
                              .allowed = {0.001, 1000},
                              .usual = {0.1, 0.7}},
                             radii_parameter()}),
      make_layer<BondsLayer<true>>};
  return kind;
}

}  // namespace corpuscle::pipeline
