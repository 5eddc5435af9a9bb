#include "core/cpu_loops.hpp"
#include "surface/imager.hpp"

namespace corpuscle {

std::unique_ptr<Imager> make_cpu_imager(Device& device) {
  return std::make_unique<ImagerOn<CpuLoops>>(device);
}

}  // namespace corpuscle
