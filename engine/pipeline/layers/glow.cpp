#include "base/declare.hpp"
#include "pipeline/layers/bases.hpp"
#include "pipeline/layers/kinds.hpp"

namespace corpuscle::pipeline {
namespace {

class GlowLayer final : public BallsLayer {
 public:
  using BallsLayer::BallsLayer;

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    const Settings& settings = input.settings;
    ParticleView particles = input.particles.view(input.frame, device());
    if (const NumberColumn* reaches = input.frame.column("smoothing");
        reaches != nullptr && reaches->width == 1) {
      particles.radii = reaches->values.on(device()).data();
    }
    Geometry geometry = show(particles, {.scale = settings.as_float("blur")});
    geometry.shape = Shape::glow;
    // The same picture from any number of particles, and in any unit of length.
    const double area = std::pow(spacings_in_a_system * settings.typical_spacing(), 2);
    geometry.light = settings.number("brightness") * area /
                     static_cast<double>(std::max<size_t>(input.frame.count(), 1));
    return geometry;
  }
};

}  // namespace

const LayerKind& glow_layer_kind() {
  static const Parameters own{
      declare::number("brightness", 1, {0, 1e9}, {0.01, 100},
                      "The exposure. Every particle gives the same light, whatever its mass."),
      declare::number("blur", 0.45, {0, 1000}, {0, 2},
                      "How far a particle's light spreads, as a multiple of its column smoothing, "
                      "or else of its radius.")};
  static const LayerKind kind{"glow", "Glow",
                              "Particles as light that adds up, as in a photograph of stars.",
                              particle_layer_parameters(own), make_layer<GlowLayer>};
  return kind;
}

}  // namespace corpuscle::pipeline
