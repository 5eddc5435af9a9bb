#include "cuda/primitives/loops.cuh"
#include "cuda/surface/brick_sorter.hpp"
#include "cuda/surface/contourer.hpp"
#include "cuda/surface/excluded.hpp"
#include "surface/excluded/excluded_on.hpp"
#include "surface/mesh_trimmer.hpp"

namespace corpuscle::cuda {

/// A BrickSorter with scratch memory of its own, and the steps of surface::CpuBrickSorter.
class WholeBrickSorter {
 public:
  explicit WholeBrickSorter(Device& device) : sorter_(device), scratch_(device) {}

  surface::PairCensus survey(const ParticleView& particles, const surface::SurfaceGrid& grid) {
    grid_ = grid;
    const surface::PairCensus census = sorter_.survey(particles, grid);
    wait("sorting a surface's atoms");
    return census;
  }
  bool sort(const std::function<bool(uint64_t)>& holds, Progress& progress) {
    progress.check();
    bricks_ = sorter_.sort(grid_, scratch_);
    wait("sorting a surface's atoms");
    return holds(bricks_);
  }
  std::span<surface::BrickKey> keys() const { return {sorter_.keys(), bricks_}; }
  surface::BrickMembers lists() const { return sorter_.lists(); }

 private:
  BrickSorter sorter_;
  Buffer<std::byte> scratch_;
  surface::SurfaceGrid grid_{};
  uint32_t bricks_ = 0;
};

void provide_excluded_surface(Backend& backend) {
  backend.provide<surface::ExcludedSurface,
                  surface::ExcludedSurfaceOn<Loops, WholeBrickSorter, Contourer>>();
  backend.provide<surface::MeshTrimmer, surface::MeshTrimmerOn<Loops>>();
}

}  // namespace corpuscle::cuda
