#include "cuda/gravity/providers.hpp"
#include "cuda/primitives/loops.cuh"
#include "gravity/body_kernels_on.hpp"

namespace corpuscle::cuda {

std::unique_ptr<BodyKernels> make_body_kernels(Device& device) {
  return std::make_unique<BodyKernelsOn<Loops>>(device);
}

}  // namespace corpuscle::cuda
