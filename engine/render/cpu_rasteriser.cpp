#include "core/cpu_loops.hpp"
#include "render/rasteriser_on.hpp"

namespace corpuscle {

std::unique_ptr<Rasteriser> make_cpu_rasteriser(Device& device) {
  return std::make_unique<RasteriserOn<CpuLoops>>(device);
}

}  // namespace corpuscle
