#include "cuda/primitives/loops.cuh"
#include "cuda/tissue/providers.hpp"
#include "tissue/voronoi/voronoi_system_on.hpp"

namespace corpuscle::tissue {

void provide_cuda_voronoi_system(Backend& backend) {
  backend.provide<VoronoiSystem, VoronoiSystemOn<cuda::Loops>>();
}

}  // namespace corpuscle::tissue
