#include "compute/backend.hpp"
#include "cuda/primitives/loops.cuh"
#include "cuda/primitives/thread_grid.cuh"
#include "md/system_on.hpp"

namespace corpuscle {

void provide_cuda_md(Backend& backend) {
  backend.provide<MdSystem, MdSystemOn<cuda::Loops, cuda::CudaThreadGrid>>();
}

}  // namespace corpuscle
