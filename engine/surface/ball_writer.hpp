#pragma once

#include "compute/device.hpp"
#include "data/geometry.hpp"
#include "data/particle_view.hpp"

namespace corpuscle::surface {

/// A ball's radius is `scale` times its particle's, plus `fixed`.
struct BallSize {
  float scale = 0;
  float fixed = 0;
};

class BallWriter {
 public:
  virtual ~BallWriter() = default;
  /// One ball for each particle, into the back end's memory.
  virtual void write(const ParticleView& particles, BallSize size, Ball* balls) = 0;
};

template <class Loops>
class BallWriterOn final : public BallWriter {
 public:
  explicit BallWriterOn(Device& device) : loops_(device) {}

  void write(const ParticleView& particles, BallSize size, Ball* balls) override {
    loops_.for_each(particles.count, [=] CORPUSCLE_HD(size_t i) {
      balls[i] = {particles.position(i), size.scale * particles.radius(i) + size.fixed,
                  particles.colours[i], particles.indices[i]};
    });
    loops_.finish("writing spheres");
  }

 private:
  Loops loops_;
};

}  // namespace corpuscle::surface
