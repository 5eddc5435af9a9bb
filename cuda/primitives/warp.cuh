// Steps that the 32 lanes of a warp take together. Every lane must call them.
#pragma once

#include <cstdint>

namespace corpuscle::cuda {

constexpr int warp_lanes = 32;
constexpr unsigned all_lanes = 0xffffffff;

__device__ inline int lane() {
  return threadIdx.x % warp_lanes;
}
__device__ inline int warp_in_block() {
  return threadIdx.x / warp_lanes;
}
__device__ inline uint32_t warp_in_grid() {
  return blockIdx.x * (blockDim.x / warp_lanes) + warp_in_block();
}

/// Every lane gets the result.
template <class T, class Combine>
__device__ T warp_reduce(T value, Combine combine) {
  for (int step = warp_lanes / 2; step > 0; step /= 2) {
    value = combine(value, __shfl_xor_sync(all_lanes, value, step));
  }
  return value;
}

__device__ inline uint32_t warp_inclusive_sum(uint32_t value) {
  for (int step = 1; step < warp_lanes; step *= 2) {
    const uint32_t below = __shfl_up_sync(all_lanes, value, step);
    if (lane() >= step) value += below;
  }
  return value;
}

/// The last of `Count` places, a power of two, whose start is at most `item`. Starts never fall.
template <int Count, class Start>
__device__ int last_at_most(uint32_t item, Start start_of) {
  int place = 0;
#pragma unroll
  for (int step = Count / 2; step > 0; step /= 2) {
    if (start_of(place + step) <= item) place += step;
  }
  return place;
}

}  // namespace corpuscle::cuda
