#include "base/declare.hpp"
#include "pipeline/layers/bases.hpp"
#include "pipeline/layers/kinds.hpp"

namespace corpuscle::pipeline {
namespace {

class SpheresLayer final : public BallsLayer {
 public:
  using BallsLayer::BallsLayer;

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    Geometry geometry = show(input.particles.view(input.frame, device()),
                             {.scale = input.settings.as_float("radius_scale")});
    geometry.opacity = input.settings.as_float("opacity");
    return geometry;
  }
};

}  // namespace

const LayerKind& spheres_layer_kind() {
  static const Parameters own{
      declare::number("radius_scale", 1, {0.001, 1000}, {0.1, 2},
                      "The radius of each sphere, as a multiple of its particle's radius."),
      declare::fraction("opacity", 1,
                        "The opacity of the spheres, from 0 (invisible) to 1 (opaque)."),
      radii_parameter()};
  static const LayerKind kind{"spheres", "Spheres", "A ray-cast sphere for each particle.",
                              particle_layer_parameters(own), make_layer<SpheresLayer>};
  return kind;
}

}  // namespace corpuscle::pipeline
