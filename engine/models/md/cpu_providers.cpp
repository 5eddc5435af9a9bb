#include "compute/backend.hpp"
#include "compute/cpu_loops.hpp"
#include "compute/thread_grid.hpp"
#include "md/system_on.hpp"

namespace corpuscle {

void provide_cpu_md(Backend& backend) {
  backend.provide<MdSystem, MdSystemOn<CpuLoops, CpuThreadGrid>>();
}

}  // namespace corpuscle
