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
  __device__ T best(T own, float estimate, Better better) const {
    const auto warp =
        cooperative_groups::tiled_partition<warp_lanes>(cooperative_groups::this_thread_block());
    uint32_t challengers = warp.ballot(estimate == warp_least(estimate)) | 1U << (warp_lanes - 1);
    uint32_t unbeaten = all_lanes;
    while (true) {
      const T champion = warp.shfl(own, __ffs(challengers) - 1);
      challengers = unbeaten &= warp.ballot(better(own, champion));
      if (challengers == 0) return champion;
    }
  }
  __device__ uint32_t share(uint32_t own) const { return __shfl_sync(all_lanes, own, 0); }
};

/// A grid with at most one block on each multiprocessor, so that its blocks can wait for each
/// other. A small one is a cluster where the GPU has those, since their barrier is faster.
class CudaThreadGrid {
 public:
  using LaneGroup = WarpLanes;

  /// `Work::most_block_threads` limits its registers.
  template <class Work>
  static void run(size_t items, const Work& work);

  __device__ explicit CudaThreadGrid(bool is_cluster) : is_cluster_(is_cluster) {}

  __device__ bool leads() const { return blockIdx.x == 0 && threadIdx.x == 0; }

  template <class Body>
  __device__ void for_each(uint32_t count, Body body) const {
    for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
      body(i);
    meet();
  }

  /// The item of for_each() that this thread takes after `item`. The CPU has no need of these two.
  __device__ uint32_t item_after(uint32_t item) const { return item + gridDim.x * blockDim.x; }
  __device__ void prefetch(const void* address) const { cuda::prefetch(address); }

  template <class Body>
  __device__ void for_each_in_lane_groups(uint32_t count, Body body) const {
    // A few items go to different blocks.
    for (uint32_t i = warp_in_block() * gridDim.x + blockIdx.x; i < count;
         i += gridDim.x * (blockDim.x / warp_lanes))
      body(i);
    meet();
  }

 private:
  __device__ void meet() const {
#if __CUDA_ARCH__ >= 900
    if (is_cluster_) return cooperative_groups::this_cluster().sync();
#endif
    cooperative_groups::this_grid().sync();
  }

  bool is_cluster_;
};

template <class Work>
__global__ void __launch_bounds__(Work::most_block_threads, 1)
    run_thread_grid(const __grid_constant__ Work work, bool is_cluster) {
  work(CudaThreadGrid(is_cluster));
}

template <class Work>
void CudaThreadGrid::run(size_t items, const Work& work) {
  constexpr unsigned fewest_threads = 128;
  const GpuTraits& gpu = gpu_traits();
  const unsigned threads =
      std::clamp<unsigned>(blocks_for(items, gpu.processors * warp_lanes) * warp_lanes,
                           fewest_threads, Work::most_block_threads);
  const unsigned blocks = std::clamp(blocks_for(items, threads), 1U, gpu.processors);
  const bool is_cluster = blocks <= gpu.most_cluster_blocks;
  cudaLaunchAttribute kind{is_cluster ? cudaLaunchAttributeClusterDimension
                                      : cudaLaunchAttributeCooperative};
  if (is_cluster) {
    kind.val.clusterDim = {blocks, 1, 1};
  } else {
    kind.val.cooperative = 1;
  }
  const cudaLaunchConfig_t launch{blocks, threads, 0, stream(), &kind, 1};
  check(cudaLaunchKernelEx(&launch, run_thread_grid<Work>, work, is_cluster),
        "starting a simulation's steps");
}

}  // namespace corpuscle::cuda
