#include "compute/backend.hpp"
#include "compute/cpu_loops.hpp"
#include "compute/crew.hpp"
#include "tissue/system_on.hpp"
#include "tissue/tiler_on.hpp"

namespace corpuscle {

void provide_cpu_tissue(Backend& backend) {
  backend.provide<TissueSystem, TissueSystemOn<CpuLoops, CpuCrew>>();
  backend.provide<Tiler, TilerOn<CpuLoops, CpuCrew>>();
}

}  // namespace corpuscle
