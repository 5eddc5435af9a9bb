#include "compute/backend.hpp"
#include "cuda/ils/sampler.hpp"
#include "cuda/primitives/loops.cuh"
#include "ils/map_sums.hpp"

namespace corpuscle {

void provide_cuda_ils(Backend& backend) {
  backend.provide<IlsSampler>(cuda::make_ils_sampler);
  backend.provide<MapSums, MapSumsOn<cuda::Loops>>();
}

}  // namespace corpuscle
