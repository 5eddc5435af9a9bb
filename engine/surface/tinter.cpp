#include "surface/tinter.hpp"

#include "core/cpu_loops.hpp"

namespace corpuscle {

std::unique_ptr<Tinter> make_cpu_tinter(Device& device) {
  return std::make_unique<TinterOn<CpuLoops>>(device);
}

}  // namespace corpuscle
