#include "compute/backend.hpp"
#include "cuda/primitives/loops.cuh"
#include "cuda/primitives/thread_grid.cuh"
#include "tissue/polygon_mesher_on.hpp"
#include "tissue/system_on.hpp"

namespace corpuscle::tissue {

void provide_cuda(Backend& backend) {
  backend.provide<System, SystemOn<cuda::Loops, cuda::CudaThreadGrid>>();
  backend.provide<PolygonMesher, PolygonMesherOn<cuda::Loops, cuda::CudaThreadGrid>>();
}

}  // namespace corpuscle::tissue
