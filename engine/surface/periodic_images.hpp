// The periodic images of particles that reach into a cell.
#pragma once

#include <glm/matrix.hpp>

#include "base/error.hpp"
#include "compute/buffer.hpp"
#include "data/cell.hpp"
#include "data/particle_view.hpp"
#include "data/topology.hpp"

namespace corpuscle::surface {

class PeriodicImages {
 public:
  virtual ~PeriodicImages() = default;
  /// A particle reaches `reach` times its radius, plus `beyond`, along the world's axes. The result
  /// lasts until the next call.
  virtual ParticleView images(const ParticleView& particles, const Cell& cell, double reach,
                              double beyond) = 0;
};

/// The whole numbers of edges by which a particle can be moved to reach a cell.
struct ImageShifts {
  ParticleView particles;
  glm::mat3 to_fractions;
  vec3 corner;
  vec3 margin;   ///< in fractions, for each unit of radius
  float growth;  ///< of each radius

  CORPUSCLE_HD vec3 first(uint32_t i) const {
    return glm::ceil(-margin * (particles.radius(i) + growth) -
                     to_fractions * (particles.position(i) - corner));
  }
  CORPUSCLE_HD vec3 counts(uint32_t i) const {
    const vec3 last = glm::floor(glm::sign(margin) + margin * (particles.radius(i) + growth) -
                                 to_fractions * (particles.position(i) - corner));
    return glm::min(last - first(i) + 1.0F, 1000.0F);
  }
};

template <class Loops>
class PeriodicImagesOn final : public PeriodicImages {
 public:
  explicit PeriodicImagesOn(Device& device) : device_(device), loops_(device) {}

  ParticleView images(const ParticleView& particles, const Cell& cell, double reach,
                      double beyond) override {
    if (particles.count == 0) return particles;
    const glm::dmat3 to_fractions = cell.to_periodic_fractions();
    const ImageShifts shifts{
        particles, to_fractions, cell.corner - particles.origin,
        reach * (glm::abs(to_fractions[0]) + glm::abs(to_fractions[1]) + glm::abs(to_fractions[2])),
        static_cast<float>(beyond / reach)};
    uint64_t* ends = ends_.resize(particles.count);
    loops_.for_each(particles.count, [=] CORPUSCLE_HD(size_t i) {
      const ivec3 counts = shifts.counts(i);
      ends[i] = counts.x * counts.y * counts.z;
    });
    loops_.running_sum(ends, particles.count);
    const uint64_t total = loops_.fetch(ends + particles.count - 1);
    if (total > max_particles)
      fail("The particles reach across too many periodic cells to wrap. Lower the radius scale.");

    vec3* positions = positions_.resize(total);
    float* radii = radii_.resize(total);
    uint32_t* indices = indices_.resize(total);
    Rgba* colours = colours_.resize(total);
    const glm::mat3 edges = cell.edges;
    loops_.for_each(particles.count, [=] CORPUSCLE_HD(size_t i) {
      const ivec3 counts = shifts.counts(i);
      const uint32_t first = i == 0 ? 0 : ends[i - 1];
      for (uint32_t k = 0; first + k < ends[i]; ++k) {
        const ivec3 shift(k % counts.x, k / counts.x % counts.y, k / counts.x / counts.y);
        positions[first + k] = particles.position(i) + edges * (shifts.first(i) + vec3(shift));
        radii[first + k] = particles.radius(i);
        colours[first + k] = particles.colours[i];
        indices[first + k] = first + k;
      }
    });
    loops_.finish("finding periodic images");
    return {static_cast<uint32_t>(total), positions, radii, indices, colours, particles.origin};
  }

 private:
  Device& device_;
  Loops loops_;
  Buffer<uint64_t> ends_{device_};
  Buffer<vec3> positions_{device_};
  Buffer<float> radii_{device_};
  Buffer<uint32_t> indices_{device_};
  Buffer<Rgba> colours_{device_};
};

}  // namespace corpuscle::surface
