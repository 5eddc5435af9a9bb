// The GPU's twin of compute/thread_grid.hpp, which says what each part does.
#pragma once

#include <cooperative_groups.h>

#include <algorithm>

#include "cuda/primitives/runtime.hpp"
#include "cuda/primitives/warp.cuh"

namespace corpuscle::cuda {

struct WarpLanes {
  static constexpr uint32_t lanes = warp_lanes;

  __device__ uint32_t lane() const { return cuda::lane(); }
  __device__ void meet() const { __syncwarp(); }
  template <class T, class Better>
  __device__ T best(T own, Better better) const {
    const auto warp =
        cooperative_groups::tiled_partition<warp_lanes>(cooperative_groups::this_thread_block());
#pragma unroll 1
    for (int step = warp_lanes / 2; step > 0; step /= 2) {
      const T other = warp.shfl_xor(own, step);
      if (better(other, own)) own = other;
    }
    return own;
  }
  __device__ uint32_t share(uint32_t own) const { return __shfl_sync(all_lanes, own, 0); }
};

/// A grid whose blocks are all on the GPU at once, so that they can wait for each other.
class CudaThreadGrid {
 public:
  using LaneGroup = WarpLanes;
  static constexpr int threads = 256;

  /// `Work::blocks_a_processor` limits its registers.
  template <class Work>
  static void run(size_t items, const Work& work);

  __device__ bool leads() const { return blockIdx.x == 0 && threadIdx.x == 0; }

  template <class Body>
  __device__ void for_each(uint32_t count, Body body) const {
    for (uint32_t i = blockIdx.x * threads + threadIdx.x; i < count; i += gridDim.x * threads)
      body(i);
    cooperative_groups::this_grid().sync();
  }

  template <class Body>
  __device__ void for_each_in_lane_groups(uint32_t count, Body body) const {
    // A few items go to different blocks.
    for (uint32_t i = warp_in_block() * gridDim.x + blockIdx.x; i < count;
         i += gridDim.x * (threads / warp_lanes))
      body(i);
    cooperative_groups::this_grid().sync();
  }
};

template <class Work>
__global__ void __launch_bounds__(CudaThreadGrid::threads, Work::blocks_a_processor)
    run_thread_grid(const __grid_constant__ Work work) {
  work(CudaThreadGrid());
}

template <class Work>
void CudaThreadGrid::run(size_t items, const Work& work) {
  static const unsigned most_blocks = [] {
    int processors = 0;
    int blocks_each = 0;
    check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0),
          "sizing a launch");
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_each, run_thread_grid<Work>,
                                                        threads, 0),
          "sizing a launch");
    return processors * blocks_each;
  }();
  const unsigned blocks = std::clamp<unsigned>(blocks_for(items, threads), 1, most_blocks);
  void* arguments[] = {const_cast<Work*>(&work)};
  check(cudaLaunchCooperativeKernel(run_thread_grid<Work>, blocks, threads, arguments, 0, stream()),
        "starting a simulation's steps");
}

}  // namespace corpuscle::cuda
