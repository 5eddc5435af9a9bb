#include "base/declare.hpp"
#include "pipeline/layers/kinds.hpp"
#include "surface/glow_writer.hpp"

namespace corpuscle::pipeline {
namespace {

class GlowLayer final : public Layer {
 public:
  explicit GlowLayer(Backend& backend)
      : device_(backend.device()), writer_(backend.make<surface::GlowWriter>()) {}

  Geometry compute(const LayerInput& input, Progress& /*progress*/) override {
    const Settings& settings = input.settings;
    particles_ = input.particles.view(input.frame, device_);
    if (const NumberColumn* reaches = input.frame.column("smoothing");
        reaches != nullptr && reaches->width == 1) {
      particles_.radii = reaches->values.on(device_).data();
    }
    blur_ = settings.as_float("blur");
    const NumberColumn* masses = settings.toggle("by_mass") ? input.frame.column("mass") : nullptr;
    masses_ = masses != nullptr && masses->width == 1 ? masses->values.on(device_).data() : nullptr;
    Geometry geometry{
        .shape = Shape::glow, .points = particles_.count, .origin = particles_.origin};
    // The same picture from any number of particles, and in any unit of length.
    const double area = std::pow(spacings_in_a_system * settings.typical_spacing(), 2);
    geometry.light = settings.number("brightness") * area /
                     static_cast<double>(std::max<size_t>(input.frame.count(), 1));
    return geometry;
  }

  void write(GeometryMemory memory) override {
    writer_->write(particles_, blur_, masses_, static_cast<GlowPoint*>(memory.points));
  }

 private:
  Device& device_;
  std::unique_ptr<surface::GlowWriter> writer_;
  ParticleView particles_;
  float blur_ = 0;
  const float* masses_ = nullptr;
};

}  // namespace

const LayerKind& glow_layer_kind() {
  static const Parameters own{
      declare::number("brightness", 1, {0, 1e9}, {0.01, 100},
                      "The overall brightness, like the exposure of a photograph."),
      declare::toggle(
          "by_mass", true,
          "Make each particle's light proportional to its mass. A particle without mass gets the "
          "mean light. If this is off, all particles are equally bright."),
      declare::number("blur", 0.45, {0, 1000}, {0, 2},
                      "How far a particle's light spreads, as a multiple of its value in the "
                      "column smoothing, or of its radius if there is no such column.")};
  static const LayerKind kind{"glow", "Glow",
                              "Particles as light that adds up, as in a photograph of stars.",
                              particle_layer_parameters(own), make_layer<GlowLayer>};
  return kind;
}

}  // namespace corpuscle::pipeline
