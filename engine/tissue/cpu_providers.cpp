#include "core/cpu_loops.hpp"
#include "core/crew.hpp"
#include "tissue/system_on.hpp"
#include "tissue/tiler_on.hpp"

namespace corpuscle {

std::unique_ptr<TissueSystem> make_cpu_tissue_system(Device& device) {
  return std::make_unique<TissueSystemOn<CpuLoops, CpuCrew>>(device);
}

std::unique_ptr<Tiler> make_cpu_tiler(Device& device) {
  return std::make_unique<TilerOn<CpuLoops, CpuCrew>>(device);
}

}  // namespace corpuscle
