#include "surface/sweeper.hpp"

#include "core/cpu_loops.hpp"

namespace corpuscle {

std::unique_ptr<Sweeper> make_cpu_sweeper(Device& device) {
  return std::make_unique<SweeperOn<CpuLoops>>(device);
}

}  // namespace corpuscle
