#pragma once

#include <memory>

#include "core/device.hpp"
#include "core/particle_view.hpp"

namespace corpuscle {

constexpr uint32_t no_particle = 0xffffffff;

/// A sphere, or the end of a stick, laid out as shaders/balls.glsl reads it.
struct Ball {
  vec3 centre;
  float radius;
  Rgba colour;
  uint32_t particle;
};

/// A ball's radius is `scale` times its particle's, plus `fixed`.
struct BallSize {
  float scale = 0;
  float fixed = 0;
};

CORPUSCLE_HD inline Ball make_ball(const ParticleView& particles, BallSize size, uint32_t i) {
  return {particles.position(i), size.scale * particles.radius(i) + size.fixed,
          particles.colours[i], particles.indices[i]};
}

class BallWriter {
 public:
  virtual ~BallWriter() = default;
  /// One ball for each particle, into the back end's memory.
  virtual void write(const ParticleView& particles, BallSize size, Ball* balls) = 0;
};

std::unique_ptr<BallWriter> make_cpu_ball_writer(Device& device);

}  // namespace corpuscle
