#include "compute/backend.hpp"
#include "cuda/primitives/crew.cuh"
#include "cuda/primitives/loops.cuh"
#include "md/system_on.hpp"

namespace corpuscle {

void provide_cuda_md(Backend& backend) {
  backend.provide<MdSystem, MdSystemOn<cuda::Loops, cuda::GridCrew>>();
}

}  // namespace corpuscle
