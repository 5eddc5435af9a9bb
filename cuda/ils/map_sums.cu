#include "cuda/ils/providers.hpp"
#include "cuda/primitives/loops.cuh"

namespace corpuscle::cuda {

std::unique_ptr<MapSums> make_map_sums(Device& device) {
  return std::make_unique<MapSumsOn<Loops>>(device);
}

}  // namespace corpuscle::cuda
