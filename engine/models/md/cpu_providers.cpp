#include "compute/backend.hpp"
#include "compute/cpu_loops.hpp"
#include "compute/thread_grid.hpp"
#include "md/system_on.hpp"

namespace corpuscle::md {

void provide_cpu(Backend& backend) {
  backend.provide<System, SystemOn<CpuLoops, CpuThreadGrid>>();
}

}  // namespace corpuscle::md
