#include "cuda/primitives/loops.cuh"
#include "cuda/surface/tinter.hpp"

namespace corpuscle::cuda {

std::unique_ptr<Tinter> make_tinter(Device& device) {
  return std::make_unique<TinterOn<Loops>>(device);
}

}  // namespace corpuscle::cuda
