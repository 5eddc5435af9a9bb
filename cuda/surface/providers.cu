#include "compute/backend.hpp"
#include "cuda/primitives/loops.cuh"
#include "cuda/surface/contourer.hpp"
#include "cuda/surface/quicksurf.hpp"
#include "surface/ball_writer.hpp"
#include "surface/imager.hpp"
#include "surface/map_painter_on.hpp"
#include "surface/sweeper.hpp"
#include "surface/tinter.hpp"

namespace corpuscle {

void provide_cuda_surface(Backend& backend) {
  backend.provide<QuickSurf>(cuda::make_quicksurf);
  backend.provide<MapPainter, MapPainterOn<cuda::Loops, cuda::Contourer>>();
  backend.provide<BallWriter, BallWriterOn<cuda::Loops>>();
  backend.provide<Imager, ImagerOn<cuda::Loops>>();
  backend.provide<Sweeper, SweeperOn<cuda::Loops>>();
  backend.provide<Tinter, TinterOn<cuda::Loops>>();
}

}  // namespace corpuscle
