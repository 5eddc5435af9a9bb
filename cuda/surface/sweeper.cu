#include "cuda/primitives/loops.cuh"
#include "cuda/surface/sweeper.hpp"

namespace corpuscle::cuda {

std::unique_ptr<Sweeper> make_sweeper(Device& device) {
  return std::make_unique<SweeperOn<Loops>>(device);
}

}  // namespace corpuscle::cuda
