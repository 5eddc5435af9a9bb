// What a back end does for QuickSurf: it builds the mesh of the layers of bricks that a grid names.
#pragma once

#include <functional>
#include <memory>

#include "surface/gaussians.hpp"
#include "surface/quicksurf.hpp"

namespace corpuscle::surface {

/// A pair is a particle with one of the bricks that it reaches.
struct PairCensus {
  static constexpr uint32_t too_many = 0x7fffffff;

  unsigned long long pairs = 0;  ///< the type of CUDA's atomicAdd
  uint32_t most_of_one_particle = 0;
  BrickRange bounds{ivec3(INT32_MAX), ivec3(INT32_MIN)};

  /// It has at most `too_many`, which also stands for a Gaussian beyond the grid's coordinates.
  CORPUSCLE_HD static PairCensus of(const SurfaceGrid& grid, const Gaussian& gaussian) {
    if (!gaussian.fits_the_grid()) return {too_many, too_many};
    const BrickRange range = grid.bricks(gaussian);
    if (range.count() == 0) return {};
    const uint32_t count = range.count() < too_many ? range.count() : too_many;
    return {count, count, range};
  }
  CORPUSCLE_HD PairCensus operator+(const PairCensus& other) const {
    return {pairs + other.pairs,
            glm::max(most_of_one_particle, other.most_of_one_particle),
            {glm::min(bounds.first, other.bounds.first), glm::max(bounds.last, other.bounds.last)}};
  }
};

/// Its steps are called in order, and each only if the one before found something.
class SlabBuilder {
 public:
  virtual ~SlabBuilder() = default;

  /// Makes the Gaussians, of which there must be one.
  virtual PairCensus survey(const ParticleView& particles, const SurfaceGrid& grid) = 0;
  /// Lists each brick's Gaussians. It gives up, with false, at a number of bricks that is not held.
  virtual bool sort(const std::function<bool(uint64_t)>& holds, Progress& progress) = 0;
  /// Samples the density, and counts the slab's part of the mesh.
  virtual MeshSize sample(Progress& progress) = 0;
  /// Writes that part to its place in the whole mesh.
  virtual void write(Vertex* vertices, Triangle* triangles, MeshSize before) = 0;
};

using MakeSlabBuilder = std::unique_ptr<SlabBuilder> (*)(Device&);

/// It builds a surface at once if memory allows, and else in slabs, with the same bits.
std::unique_ptr<QuickSurf> quicksurf_by_slabs(Device& device, MakeSlabBuilder make_builder);

}  // namespace corpuscle::surface
