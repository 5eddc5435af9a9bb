#include "core/cpu_loops.hpp"
#include "gravity/body_kernels_on.hpp"

namespace corpuscle {

std::unique_ptr<BodyKernels> make_cpu_body_kernels(Device& device) {
  return std::make_unique<BodyKernelsOn<CpuLoops>>(device);
}

}  // namespace corpuscle
