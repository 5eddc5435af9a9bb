#include "cuda/primitives/runtime.hpp"

#include "base/error.hpp"

namespace corpuscle::cuda {

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  fail("CUDA failed while {}: {}.", doing, cudaGetErrorString(status));
}

void wait(const char* doing) {
  check(cudaGetLastError(), doing);
  check(cudaStreamSynchronize(stream()), doing);
}

}  // namespace corpuscle::cuda
