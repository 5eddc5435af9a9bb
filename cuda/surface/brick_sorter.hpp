#pragma once

#include "compute/buffer.hpp"
#include "cuda/primitives/runtime.hpp"
#include "surface/slab_builder.hpp"

namespace corpuscle::cuda {

/// Finds the bricks that Gaussians reach, and lists each brick's Gaussians, by a stable radix sort
/// of all pairs. Time and memory follow the number of pairs, however they are spread in space.
class BrickSorter {
 public:
  explicit BrickSorter(Device& device) : device_(device) {}

  /// Makes the Gaussians and counts their pairs. There must be a particle.
  surface::PairCensus survey(const ParticleView& particles, const surface::SurfaceGrid& grid);
  /// Sorts the pairs, of which there must be one, and gives the number of bricks. What it leaves
  /// in `scratch` may be overwritten by later work on the stream.
  uint32_t sort(const surface::SurfaceGrid& grid, Buffer<std::byte>& scratch);

  surface::BrickKey* keys() const { return keys_.data(); }
  surface::BrickMembers lists() const { return {gaussians_.data(), starts_, members_}; }

 private:
  template <class Key>
  uint32_t sort_by(const surface::SurfaceGrid& grid, Buffer<std::byte>& scratch, int key_bits);

  Device& device_;
  Buffer<surface::Gaussian> gaussians_{device_};
  Buffer<uint32_t> first_pairs_{device_};
  Buffer<uint32_t> halves_[2]{Buffer<uint32_t>(device_), Buffer<uint32_t>(device_)};
  Buffer<surface::BrickKey> keys_{device_};
  Buffer<std::byte> workspace_{device_};
  Buffer<surface::PairCensus> device_survey_{device_};
  Readback<surface::PairCensus> host_survey_;
  Readback<uint32_t> brick_count_;
  surface::PairCensus survey_{};
  const uint32_t* starts_ = nullptr;
  const uint32_t* members_ = nullptr;
};

}  // namespace corpuscle::cuda
