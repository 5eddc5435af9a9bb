#include "compute/backend.hpp"
#include "cuda/primitives/crew.cuh"
#include "cuda/primitives/loops.cuh"
#include "tissue/system_on.hpp"
#include "tissue/tiler_on.hpp"

namespace corpuscle {

void provide_cuda_tissue(Backend& backend) {
  backend.provide<TissueSystem, TissueSystemOn<cuda::Loops, cuda::GridCrew>>();
  backend.provide<Tiler, TilerOn<cuda::Loops, cuda::GridCrew>>();
}

}  // namespace corpuscle
