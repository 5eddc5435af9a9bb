#include "molecule/chemistry/bonds.hpp"

#include "base/declare.hpp"
#include "molecule/chemistry/residues.hpp"
#include "pipeline/layers/bases.hpp"
#include "pipeline/layers/kinds.hpp"

namespace corpuscle::pipeline {
namespace {

/// The bonds between chosen particles, by their places among the chosen.
std::vector<Bond> bonds_among(const Topology& topology, const std::vector<Bond>& all,
                              std::span<const uint32_t> chosen) {
  std::vector<Bond> bonds = molecule::bonds_among(all, topology.count, chosen);
  // Rigid water models list the distance between their hydrogens as a bond.
  std::erase_if(bonds, [&](const Bond& bond) {
    const uint32_t first = chosen[bond.first];
    return topology.atomic_number[first] == 1 && topology.atomic_number[chosen[bond.second]] == 1 &&
           molecule::residue_kind(topology.labels("resname")[first]) ==
               molecule::ResidueKind::water;
  });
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
    const float radius = input.settings.as_float("radius");

    Geometry geometry =
        show(input.particles.view(frame, device()),
             HasBalls ? surface::BallSize{.scale = input.settings.as_float("radius_scale")}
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
  const Parameters own{
      declare::length("radius", radius, {0.02, 0.8}, "The radius of the sticks."),
      declare::toggle("each_frame", false,
                      "Find bonds by distance anew in each frame, so that they form and break.")};
  return particle_layer_parameters(own + more);
}

}  // namespace

const LayerKind& bonds_layer_kind() {
  static const LayerKind kind{"bonds", "Licorice", "A stick for each bond, with round ends.",
                              bond_parameters(0.2, {}), make_layer<BondsLayer<false>>};
  return kind;
}

const LayerKind& ball_and_stick_layer_kind() {
  static const Parameters own{declare::number("radius_scale", 0.24, {0.001, 1000}, {0.1, 0.7},
                                              "A ball's radius, as a multiple of its particle's."),
                              radii_parameter()};
  static const LayerKind kind{"ball_and_stick", "Ball and stick",
                              "A small sphere for each atom, and a stick for each bond.",
                              bond_parameters(0.13, own), make_layer<BondsLayer<true>>};
  return kind;
}

}  // namespace corpuscle::pipeline
