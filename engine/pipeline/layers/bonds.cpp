#include "base/declare.hpp"
#include "molecule/chemistry/bond_finder.hpp"
#include "molecule/chemistry/multiple_bonds.hpp"
#include "pipeline/layers/bases.hpp"
#include "pipeline/layers/kinds.hpp"

namespace corpuscle::pipeline {
namespace {

template <bool HasBalls>
class BondsLayer final : public BallsLayer {
 public:
  explicit BondsLayer(Backend& backend)
      : BallsLayer(backend), finder_(backend.make<molecule::BondFinder>()) {}

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    const Frame& frame = input.frame;
    recomputes_ = input.settings.toggle("each_frame");
    if (recomputes_) {
      particles_version_ = 0;
      bonds_ = finder_->by_distance(frame, input.particles.indices);
    } else if (input.particles.version != particles_version_) {
      particles_version_ = 0;
      bonds_ = finder_->listed(frame, input.particles.indices);
      multiple_ =
          frame.topology->bond_orders.empty()
              ? Array<molecule::MultipleBond>()
              : Array(molecule::multiple_bonds(*frame.topology, input.particles.indices.host()));
      particles_version_ = input.particles.version;
    }
    const float radius = input.settings.as_float("radius");

    Geometry geometry =
        show(input.particles.view(frame, device()),
             HasBalls ? surface::BallSize{.scale = input.settings.as_float("radius_scale")}
                      : surface::BallSize{.fixed = radius});
    thin_sticks_ = 0;
    if (!recomputes_ && !multiple_.empty() && input.settings.toggle("bond_orders")) {
      const float thinner = HasBalls ? radius : 0.45F * radius;
      thin_sticks_ = finder_->place_thin_sticks(
          multiple_.size(),
          {multiple_.on(device()).data(), frame.positions.on(device()).data(),
           input.particles.colours.on(device()).data(), thinner, 1.35F * (radius + thinner)});
    }
    atoms_ = geometry.points;
    geometry.points += 2 * thin_sticks_;
    geometry.links = bonds_.size() + thin_sticks_;
    geometry.opacity = input.settings.as_float("opacity");
    geometry.cell = frame.cell;
    if (HasBalls) geometry.stick_radius = radius;
    return geometry;
  }

  void write(GeometryMemory memory) override {
    BallsLayer::write(memory);
    device().copy(memory.links, bonds_.data(), bonds_.size_bytes());
    if (thin_sticks_ == 0) return;
    finder_->write_thin_sticks(static_cast<Ball*>(memory.points) + atoms_,
                               static_cast<Bond*>(memory.links) + bonds_.size(), atoms_);
  }

  bool is_routine(const Frame& /*frame*/, const Settings& settings) const override {
    return settings.toggle("each_frame") == recomputes_;
  }

 private:
  std::unique_ptr<molecule::BondFinder> finder_;
  bool recomputes_ = false;
  std::span<const Bond> bonds_;
  Array<molecule::MultipleBond> multiple_;
  size_t thin_sticks_ = 0;  ///< In the geometry, they follow the atoms and their bonds.
  uint32_t atoms_ = 0;
  uint64_t particles_version_ = 0;
};

Parameters bond_parameters(double radius, const Parameters& more) {
  const Parameters own{
      declare::length("radius", radius, {0.02, 0.8}, "The radius of the sticks."),
      declare::fraction("opacity", 1,
                        "The opacity of the atoms and bonds, from 0 (invisible) to 1 (opaque)."),
      declare::toggle("bond_orders", true,
                      "Draw double, triple and aromatic bonds, where the file states them.",
                      {.needs = Needs::bond_orders}),
      declare::needing(Needs::frames,
                       declare::toggle("each_frame", false,
                                       "Find the bonds again in each frame, by distance, so that "
                                       "they can form and break."))};
  return particle_layer_parameters(own + more);
}

}  // namespace

const LayerKind& bonds_layer_kind() {
  static const LayerKind kind{"bonds", "Licorice", "A stick for each bond, with round ends.",
                              bond_parameters(0.2, {}), make_layer<BondsLayer<false>>};
  return kind;
}

const LayerKind& ball_and_stick_layer_kind() {
  static const Parameters own{
      declare::number("radius_scale", 0.24, {0.001, 1000}, {0.1, 0.7},
                      "The radius of each ball, as a multiple of its particle's radius."),
      radii_parameter()};
  static const LayerKind kind{"ball_and_stick", "Ball and stick",
                              "A small sphere for each atom, and a stick for each bond.",
                              bond_parameters(0.13, own), make_layer<BondsLayer<true>>};
  return kind;
}

}  // namespace corpuscle::pipeline
