#include "cuda/molecule/rejoiner.hpp"
#include "cuda/primitives/loops.cuh"

namespace corpuscle::cuda {

std::unique_ptr<Rejoiner> make_rejoiner(Device& device) {
  return std::make_unique<RejoinerOn<Loops>>(device);
}

}  // namespace corpuscle::cuda
