#include "compute/backend.hpp"
#include "cuda/primitives/loops.cuh"
#include "cuda/primitives/thread_grid.cuh"
#include "md/system_on.hpp"

namespace corpuscle::md {

void provide_cuda(Backend& backend) {
  backend.provide<System, SystemOn<cuda::Loops, cuda::CudaThreadGrid>>();
}

}  // namespace corpuscle::md
