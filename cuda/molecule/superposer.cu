#include "cuda/molecule/superposer.hpp"
#include "cuda/primitives/loops.cuh"

namespace corpuscle::cuda {

std::unique_ptr<Superposer> make_superposer(Device& device) {
  return std::make_unique<SuperposerOn<Loops>>(device);
}

}  // namespace corpuscle::cuda
