#include "cuda/primitives/loops.cuh"
#include "cuda/surface/contourer.hpp"
#include "cuda/surface/map_painter.hpp"
#include "surface/map_painter_on.hpp"

namespace corpuscle::cuda {

std::unique_ptr<MapPainter> make_map_painter(Device& device) {
  return std::make_unique<MapPainterOn<Loops, Contourer>>(device);
}

}  // namespace corpuscle::cuda
