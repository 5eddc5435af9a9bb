#pragma once

#include "compute/buffer.hpp"
#include "surface/slab_builder.hpp"

namespace corpuscle::surface {

/// Finds the bricks that Gaussians reach, and lists each brick's Gaussians. Its two steps are those
/// of a SlabBuilder.
class CpuBrickSorter {
 public:
  explicit CpuBrickSorter(Device& device)
      : gaussians_(device), keys_(device), starts_(device), members_(device) {}

  PairCensus survey(const ParticleView& particles, const SurfaceGrid& grid);
  bool sort(const std::function<bool(uint64_t)>& holds, Progress& progress);

  std::span<BrickKey> keys() const { return keys_.span(); }
  BrickMembers lists() const { return {gaussians_.data(), starts_.data(), members_.data()}; }

 private:
  SurfaceGrid grid_{};
  Buffer<Gaussian> gaussians_;
  Buffer<BrickKey> keys_;
  Buffer<uint32_t> starts_;
  Buffer<uint32_t> members_;
};

}  // namespace corpuscle::surface
