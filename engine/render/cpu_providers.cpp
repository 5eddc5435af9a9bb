#include "compute/backend.hpp"
#include "compute/cpu_loops.hpp"
#include "render/gl/bridge.hpp"
#include "render/passes/rasteriser_on.hpp"

namespace corpuscle {

void provide_cpu_render(Backend& backend) {
  backend.provide<GlBridge>(make_copying_bridge);
  backend.provide<Rasteriser, RasteriserOn<CpuLoops>>();
}

}  // namespace corpuscle
