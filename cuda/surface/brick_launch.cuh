// Kernels over bricks give each brick a warp, which needs no barrier beyond __syncwarp.
#pragma once

#include "cuda/primitives/runtime.hpp"
#include "cuda/primitives/warp.cuh"

namespace corpuscle::cuda {

/// Few, since a block keeps its place until its fullest brick is done.
constexpr int bricks_per_block = 2;
constexpr int brick_block_threads = bricks_per_block * warp_lanes;

template <class... Parameters, class... Arguments>
void launch_per_brick(void (*kernel)(Parameters...), uint32_t bricks,
                      const Arguments&... arguments) {
  kernel<<<blocks_for(bricks, bricks_per_block), brick_block_threads, 0, stream()>>>(arguments...);
}

}  // namespace corpuscle::cuda
