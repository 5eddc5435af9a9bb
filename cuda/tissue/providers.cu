#include "compute/backend.hpp"
#include "cuda/primitives/loops.cuh"
#include "cuda/primitives/thread_grid.cuh"
#include "cuda/tissue/providers.hpp"
#include "tissue/delaunay_system_on.hpp"
#include "tissue/polygon_mesher_on.hpp"

namespace corpuscle::tissue {

void provide_cuda(Backend& backend) {
  provide_cuda_voronoi_system(backend);
  provide_cuda_vertex_system(backend);
  backend.provide<DelaunaySystem, DelaunaySystemOn<cuda::Loops, cuda::CudaThreadGrid>>();
  backend.provide<PolygonMesher, PolygonMesherOn<cuda::Loops, cuda::CudaThreadGrid>>();
}

}  // namespace corpuscle::tissue
