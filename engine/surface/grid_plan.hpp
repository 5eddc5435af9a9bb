// What both drivers decide on the host: the grid, and whether it can be held.
#pragma once

#include <cstdint>

#include "core/device.hpp"
#include "surface/gaussians.hpp"
#include "surface/quicksurf.hpp"

namespace corpuscle {

SurfaceGrid make_surface_grid(const QuickSurfOptions& options, dvec3 origin);

/// A pair is a particle with one of the bricks that it reaches.
struct PairCensus {
  static constexpr uint32_t too_many = 0x7fffffff;

  unsigned long long pairs = 0;  ///< the type of CUDA's atomicAdd
  uint32_t most_of_one_particle = 0;

  /// At most `too_many`, which also stands for a Gaussian beyond the grid's coordinates.
  CORPUSCLE_HD static uint32_t pairs_of(const Gaussian& gaussian) {
    if (!gaussian.fits_the_grid()) return too_many;
    const uint64_t count = gaussian.bricks().count();
    return count < too_many ? static_cast<uint32_t>(count) : too_many;
  }
};

/// Refuses, before anything is spent on it, a grid that the device cannot hold.
class GridBudget {
 public:
  explicit GridBudget(Device& device) : device_(device) {}

  void admit(const PairCensus& census, uint64_t bricks, double spacing);
  static void admit(const MeshSize& mesh, double spacing);

 private:
  Device& device_;
  double admitted_bytes_ = 0;
};

}  // namespace corpuscle
