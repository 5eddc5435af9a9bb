#include "pipeline/layers/bases.hpp"
#include "pipeline/layers/kinds.hpp"

namespace corpuscle::pipeline {
namespace {

class SpheresLayer final : public BallsLayer {
 public:
  using BallsLayer::BallsLayer;

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    Geometry geometry = show(input.particles.view(input.frame, device()),
                             {.scale = static_cast<float>(input.settings.number("radius_scale"))});
    geometry.opacity = static_cast<float>(input.settings.number("opacity"));
    return geometry;
  }
};

}  // namespace

const LayerKind& spheres_layer_kind() {
  static const LayerKind kind{
      "spheres", "Spheres", "A ray-cast sphere for each particle.",
      particle_layer_parameters({{.name = "radius_scale",
                                  .control = Control::number,
                                  .initial = 1.0,
                                  .help = "A sphere's radius, as a multiple of its particle's.",
                                  .allowed = {0.001, 1000},
                                  .usual = {0.1, 2}},
                                 {.name = "opacity",
                                  .control = Control::number,
                                  .initial = 1.0,
                                  .help = "How much a sphere hides of what is behind it.",
                                  .allowed = {0, 1},
                                  .usual = {0, 1}},
                                 radii_parameter()}),
      make_layer<SpheresLayer>};
  return kind;
}

}  // namespace corpuscle::pipeline
