// What a back end does for a surface: it builds the mesh of the layers of bricks that a grid names.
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

  /// Makes the Gaussians, and counts their pairs. There must be at least one particle.
  virtual PairCensus survey(const ParticleView& particles, const SurfaceGrid& grid) = 0;
  /// Lists each brick's Gaussians. It gives false as soon as `holds` refuses the number of bricks.
  virtual bool sort(const std::function<bool(uint64_t)>& holds, Progress& progress) = 0;
  /// Samples the density, and counts the slab's part of the mesh.
  virtual MeshSize sample(Progress& progress) = 0;
  /// Writes that part to its place in the whole mesh.
  virtual void write(Vertex* vertices, Triangle* triangles, MeshSize before) = 0;
};

/// A grid with only its geometry set, and not the fields that say what is sampled. `within` is a
/// cell that cuts the surface off.
SurfaceGrid grid_about(dvec3 origin, double spacing, const std::optional<Cell>& within);

/// Builds a surface at once if memory allows, and else in slabs, with the same bits.
class SlabMesher {
 public:
  using MakeBuilder = std::function<std::unique_ptr<SlabBuilder>()>;

  /// `cure` ends the error for a grid that cannot be held.
  SlabMesher(Device& device, MakeBuilder make_builder, std::string_view cure)
      : device_(device), make_builder_(std::move(make_builder)), cure_(cure) {}

  /// These are as in QuickSurf.
  MeshSize sample(const ParticleView& particles, const SurfaceGrid& grid, Progress& progress);
  void write(Vertex* vertices, Triangle* triangles);

 private:
  struct Part {
    Slab slab;
    MeshSize before;
  };

  /// Adds the surveyed slab to the mesh, unless it needs more than a share of memory.
  bool count_part(const PairCensus& census, double share, Progress& progress);
  /// Halves slabs until they fit, from the lowest up.
  void count_in_slabs(const PairCensus& whole, Progress& progress);
  [[noreturn]] void refuse(double bytes) const;

  Device& device_;
  MakeBuilder make_builder_;
  std::string_view cure_;
  std::unique_ptr<SlabBuilder> builder_ = make_builder_();
  ParticleView particles_;
  SurfaceGrid grid_{};
  std::vector<Part> parts_;
  MeshSize size_;
  bool is_sampled_ = false;  ///< whether the builder holds the whole grid
  double held_bytes_ = 0;
  double needed_bytes_ = 0;  ///< by the latest slab
};

using MakeSlabBuilder = std::unique_ptr<SlabBuilder> (*)(Device&);

std::unique_ptr<QuickSurf> quicksurf_by_slabs(Device& device, MakeSlabBuilder make_builder);

}  // namespace corpuscle::surface
