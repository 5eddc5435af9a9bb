#include "compute/backend.hpp"
#include "compute/cpu_loops.hpp"
#include "render/gl/bridge.hpp"
#include "render/passes/rasteriser_on.hpp"
#include "render/projection/projector_on.hpp"

namespace corpuscle::render {

void provide_cpu(Backend& backend) {
  backend.provide<GlBridge>(make_copying_bridge);
  backend.provide<Rasteriser, RasteriserOn<CpuLoops>>();
  backend.provide<Projector, ProjectorOn<CpuLoops>>();
}

}  // namespace corpuscle::render
