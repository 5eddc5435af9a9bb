#include "core/cpu_loops.hpp"
#include "core/crew.hpp"
#include "md/system_on.hpp"

namespace corpuscle {

std::unique_ptr<MdSystem> make_cpu_md_system(Device& device) {
  return std::make_unique<MdSystemOn<CpuLoops, CpuCrew>>(device);
}

}  // namespace corpuscle
