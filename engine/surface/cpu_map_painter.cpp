#include "core/cpu_loops.hpp"
#include "surface/cpu_contourer.hpp"
#include "surface/map_painter_on.hpp"

namespace corpuscle {

std::unique_ptr<MapPainter> make_cpu_map_painter(Device& device) {
  return std::make_unique<MapPainterOn<CpuLoops, CpuContourer>>(device);
}

}  // namespace corpuscle
