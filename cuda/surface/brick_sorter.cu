#include <cub/block/block_reduce.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/functional>
#include <thrust/iterator/counting_iterator.h>

#include <bit>

#include "cuda/primitives/cub_workspace.cuh"
#include "cuda/primitives/warp.cuh"
#include "cuda/surface/brick_sorter.hpp"

namespace corpuscle::cuda {
namespace {

constexpr int block_threads = 256;
constexpr const char* doing = "sorting particles into bricks";

__global__ void clear_survey(surface::PairCensus* survey) {
  *survey = {};
}

__global__ void make_gaussians(ParticleView particles, surface::SurfaceGrid grid,
                               surface::Gaussian* gaussians, uint32_t* pair_counts,
                               surface::PairCensus* whole) {
  surface::PairCensus mine;
  for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < particles.count;
       i += gridDim.x * blockDim.x) {
    const surface::Gaussian gaussian = grid.gaussian(particles, i);
    const surface::PairCensus own = surface::PairCensus::of(grid, gaussian);
    gaussians[i] = gaussian;
    pair_counts[i] = own.pairs;
    mine = mine + own;
  }

  using Reduce = cub::BlockReduce<surface::PairCensus, block_threads>;
  __shared__ Reduce::TempStorage storage;
  const surface::PairCensus block = Reduce(storage).Reduce(mine, ::cuda::std::plus<>());
  if (threadIdx.x != 0) return;
  atomicAdd(&whole->pairs, block.pairs);
  atomicMax(&whole->most_of_one_particle, block.most_of_one_particle);
  for (int axis = 0; axis < 3; ++axis) {
    atomicMin(&whole->bounds.first[axis], block.bounds.first[axis]);
    atomicMax(&whole->bounds.last[axis], block.bounds.last[axis]);
  }
}

/// A warp takes 32 particles, whose pairs are consecutive, and deals those pairs to its lanes.
/// A pair's key is its brick's place within the bounds, which takes few bits to sort.
template <class Key>
__global__ void list_pairs(surface::SurfaceGrid grid, const surface::Gaussian* gaussians,
                           const uint32_t* first_pairs, uint32_t particle_count,
                           uint32_t pair_count, surface::BrickRange bounds, Key* keys,
                           uint32_t* members) {
  const uint32_t particle = blockIdx.x * blockDim.x + threadIdx.x;
  const bool exists = particle < particle_count;
  const surface::BrickRange range =
      exists ? grid.bricks(gaussians[particle]) : surface::BrickRange{ivec3(0), ivec3(-1)};
  const uint32_t first = exists ? first_pairs[particle] : pair_count;
  const uint32_t end = __shfl_sync(all_lanes, first + uint32_t(range.count()), warp_lanes - 1);

  const Key row = bounds.extent().x;
  const Key slab = row * bounds.extent().y;
  const ivec3 offset = range.first - bounds.first;
  const Key first_key = offset.x + offset.y * row + offset.z * slab;

  for (uint32_t batch = __shfl_sync(all_lanes, first, 0); batch < end; batch += warp_lanes) {
    const uint32_t pair = batch + lane();
    const int owner = last_at_most<warp_lanes>(
        pair, [&](int other) { return __shfl_sync(all_lanes, first, other); });
    const uint32_t place = pair - __shfl_sync(all_lanes, first, owner);
    const uint32_t width = __shfl_sync(all_lanes, range.extent().x, owner);
    const uint32_t height = __shfl_sync(all_lanes, range.extent().y, owner);
    const Key base = __shfl_sync(all_lanes, first_key, owner);
    if (pair >= end) continue;
    keys[pair] =
        base + place % width + place / width % height * row + place / width / height * slab;
    members[pair] = particle - lane() + owner;
  }
}

template <class Key>
struct StartsBrick {
  const Key* keys;
  __device__ bool operator()(uint32_t pair) const {
    return pair == 0 || keys[pair] != keys[pair - 1];
  }
};

template <class Key>
__global__ void name_bricks(const Key* sorted, uint32_t* starts, uint32_t brick_count,
                            uint32_t pair_count, surface::BrickRange bounds,
                            surface::BrickKey* keys) {
  const uint32_t brick = blockIdx.x * blockDim.x + threadIdx.x;
  if (brick == 0) starts[brick_count] = pair_count;
  if (brick >= brick_count) return;
  const Key place = sorted[starts[brick]];
  const Key width = bounds.extent().x;
  const Key height = bounds.extent().y;
  keys[brick] = surface::brick_key(
      bounds.first + ivec3(place % width, place / width % height, place / width / height));
}

}  // namespace

surface::PairCensus BrickSorter::survey(const ParticleView& particles,
                                        const surface::SurfaceGrid& grid) {
  constexpr unsigned most_blocks = 1024;  // each ends with atomics on the same addresses
  clear_survey<<<1, 1, 0, stream()>>>(device_survey_.resize(1));
  const unsigned blocks = std::min(blocks_for(particles.count, block_threads), most_blocks);
  make_gaussians<<<blocks, block_threads, 0, stream()>>>(
      particles, grid, gaussians_.resize(particles.count), first_pairs_.resize(particles.count),
      device_survey_.data());
  run_cub(workspace_, doing, [&](void* workspace, size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(workspace, bytes, first_pairs_.data(), particles.count,
                                         stream());
  });
  survey_ = host_survey_.fetch(device_survey_.data(), doing);
  return survey_;
}

uint32_t BrickSorter::sort(const surface::SurfaceGrid& grid, Buffer<std::byte>& scratch) {
  const int key_bits = std::bit_width(survey_.bounds.count());
  return key_bits <= 32 ? sort_by<uint32_t>(grid, scratch, key_bits)
                        : sort_by<uint64_t>(grid, scratch, key_bits);
}

template <class Key>
uint32_t BrickSorter::sort_by(const surface::SurfaceGrid& grid, Buffer<std::byte>& scratch,
                              int key_bits) {
  const auto pairs = static_cast<uint32_t>(survey_.pairs);
  const size_t aligned = size_t{blocks_for(pairs, 64)} * 64;
  auto* key_memory = reinterpret_cast<Key*>(scratch.resize(2 * aligned * sizeof(Key)));
  cub::DoubleBuffer<Key> keys(key_memory, key_memory + aligned);
  cub::DoubleBuffer<uint32_t> members(halves_[0].resize(pairs + 1), halves_[1].resize(pairs + 1));

  list_pairs<<<blocks_for(gaussians_.size(), block_threads), block_threads, 0, stream()>>>(
      grid, gaussians_.data(), first_pairs_.data(), gaussians_.size(), pairs, survey_.bounds,
      keys.Current(), members.Current());
  run_cub(workspace_, doing, [&](void* workspace, size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(workspace, bytes, keys, members, pairs, 0, key_bits,
                                           stream());
  });
  uint32_t* starts = members.Alternate();
  run_cub(workspace_, doing, [&](void* workspace, size_t& bytes) {
    return cub::DeviceSelect::If(workspace, bytes, thrust::counting_iterator<uint32_t>(0), starts,
                                 brick_count_.address(), pairs, StartsBrick<Key>{keys.Current()},
                                 stream());
  });
  const uint32_t count = brick_count_.read(doing);
  name_bricks<<<blocks_for(count, block_threads), block_threads, 0, stream()>>>(
      keys.Current(), starts, count, pairs, survey_.bounds, keys_.resize(count));
  starts_ = starts;
  members_ = members.Current();
  return count;
}

}  // namespace corpuscle::cuda
