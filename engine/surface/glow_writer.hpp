#pragma once

#include <cmath>
#include <functional>

#include "compute/buffer.hpp"
#include "data/geometry.hpp"
#include "data/particle_view.hpp"

namespace corpuscle::surface {

class GlowWriter {
 public:
  virtual ~GlowWriter() = default;
  /// One point for each particle, into the back end's memory, with `blur` times its radius. The
  /// weights follow `masses`, which are of the whole frame or null, and their mean is 1. A particle
  /// without mass, such as a tracer, gets that mean.
  virtual void write(const ParticleView& particles, float blur, const float* masses,
                     GlowPoint* points) = 0;
};

template <class Loops>
class GlowWriterOn final : public GlowWriter {
 public:
  explicit GlowWriterOn(Device& device) : loops_(device), totals_(device) {}

  void write(const ParticleView& particles, float blur, const float* masses,
             GlowPoint* points) override {
    dvec2* totals = totals_.resize(1);  // the mass, and the number of particles that have any
    loops_.reduce_to(
        totals, particles.count, dvec2(0),
        [=] CORPUSCLE_HD(size_t i) {
          const float mass = mass_of(particles, masses, i);
          return dvec2(mass, mass > 0 ? 1 : 0);
        },
        std::plus<>());
    loops_.for_each(particles.count, [=] CORPUSCLE_HD(size_t i) {
      const float mass = mass_of(particles, masses, i);
      points[i] = {{particles.position(i), blur * particles.radius(i), particles.colours[i],
                    particles.indices[i]},
                   mass > 0 ? static_cast<float>(mass * totals->y / totals->x) : 1};
    });
    loops_.finish("writing a glow");
  }

  /// 0 unless it is finite and above 0.
  CORPUSCLE_HD static float mass_of(const ParticleView& particles, const float* masses, size_t i) {
    const float mass = masses == nullptr ? 0 : masses[particles.indices[i]];
    return mass > 0 && mass < HUGE_VALF ? mass : 0;
  }

 private:
  Loops loops_;
  Buffer<dvec2> totals_;
};

}  // namespace corpuscle::surface
