#include "cuda/primitives/loops.cuh"
#include "cuda/primitives/thread_grid.cuh"
#include "cuda/tissue/providers.hpp"
#include "tissue/vertex/vertex_system_on.hpp"

namespace corpuscle::tissue {

void provide_cuda_vertex_system(Backend& backend) {
  backend.provide<VertexSystem, VertexSystemOn<cuda::Loops, cuda::CudaThreadGrid>>();
}

}  // namespace corpuscle::tissue
