#include "compute/backend.hpp"
#include "cuda/interop/gl_bridge.hpp"
#include "cuda/primitives/loops.cuh"
#include "render/passes/rasteriser_on.hpp"
#include "render/projection/projector_on.hpp"

namespace corpuscle::render {

void provide_cuda(Backend& backend) {
  backend.provide<GlBridge>(cuda::make_gl_bridge);
  backend.provide<Rasteriser, RasteriserOn<cuda::Loops>>();
  backend.provide<Projector, ProjectorOn<cuda::Loops>>();
}

}  // namespace corpuscle::render
