#include "cuda/primitives/loops.cuh"
#include "cuda/surface/imager.hpp"

namespace corpuscle::cuda {

std::unique_ptr<Imager> make_imager(Device& device) {
  return std::make_unique<ImagerOn<Loops>>(device);
}

}  // namespace corpuscle::cuda
