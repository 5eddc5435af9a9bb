#pragma once

#include <cstddef>

#include "compute/buffer.hpp"
#include "cuda/primitives/runtime.hpp"

namespace corpuscle::cuda {

/// Runs one of CUB's device-wide algorithms, which are called once for the size of their workspace
/// and once to work. `algorithm` takes the workspace and a reference to its size.
template <class Algorithm>
void run_cub(Buffer<std::byte>& workspace, const char* doing, Algorithm algorithm) {
  size_t bytes = 0;
  check(algorithm(nullptr, bytes), doing);
  check(algorithm(workspace.resize(bytes), bytes), doing);
}

}  // namespace corpuscle::cuda
