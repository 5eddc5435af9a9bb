#include "scene/layers/kinds.hpp"

namespace corpuscle {
namespace {

class SpheresLayer final : public Layer {
 public:
  explicit SpheresLayer(Backend& backend)
      : device_(backend.device()), writer_(backend.make<BallWriter>()) {}

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    particles_ = input.particles.view(input.frame, device_);
    size_ = {.scale = static_cast<float>(input.settings.number("radius_scale"))};
    return {.shape = Shape::balls,
            .points = particles_.count,
            .origin = input.frame.origin,
            .opacity = static_cast<float>(input.settings.number("opacity"))};
  }

  void write(GeometryMemory memory) override {
    writer_->write(particles_, size_, static_cast<Ball*>(memory.points));
  }

 private:
  Device& device_;
  std::unique_ptr<BallWriter> writer_;
  ParticleView particles_;
  BallSize size_;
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

}  // namespace corpuscle
