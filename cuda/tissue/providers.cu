#include "compute/backend.hpp"
#include "cuda/primitives/loops.cuh"
#include "cuda/primitives/thread_grid.cuh"
#include "tissue/polygon_mesher_on.hpp"
#include "tissue/system_on.hpp"

namespace corpuscle {

void provide_cuda_tissue(Backend& backend) {
  backend.provide<TissueSystem, TissueSystemOn<cuda::Loops, cuda::CudaThreadGrid>>();
  backend.provide<PolygonMesher, PolygonMesherOn<cuda::Loops, cuda::CudaThreadGrid>>();
}

}  // namespace corpuscle
