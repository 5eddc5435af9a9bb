#include "compute/backend.hpp"
#include "cuda/ils/sampler.hpp"
#include "cuda/primitives/loops.cuh"
#include "ils/map_sums.hpp"

namespace corpuscle::ils {

void provide_cuda(Backend& backend) {
  backend.provide<Sampler>(cuda::make_ils_sampler);
  backend.provide<MapSums, MapSumsOn<cuda::Loops>>();
}

}  // namespace corpuscle::ils
