#include "compute/backend.hpp"
#include "compute/cpu_loops.hpp"
#include "surface/ball_writer.hpp"
#include "surface/cpu_contourer.hpp"
#include "surface/imager.hpp"
#include "surface/map_painter_on.hpp"
#include "surface/quicksurf.hpp"
#include "surface/sweeper.hpp"
#include "surface/tinter.hpp"

namespace corpuscle {

void provide_cpu_surface(Backend& backend) {
  backend.provide<QuickSurf>(make_cpu_quicksurf);
  backend.provide<MapPainter, MapPainterOn<CpuLoops, CpuContourer>>();
  backend.provide<BallWriter, BallWriterOn<CpuLoops>>();
  backend.provide<Imager, ImagerOn<CpuLoops>>();
  backend.provide<Sweeper, SweeperOn<CpuLoops>>();
  backend.provide<Tinter, TinterOn<CpuLoops>>();
}

}  // namespace corpuscle
