#include "cuda/primitives/runtime.hpp"

namespace corpuscle::cuda {
namespace {

__global__ void probe() {}

}  // namespace

cudaError_t find_kernels() {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, probe);
}

}  // namespace corpuscle::cuda
