#pragma once

#include "surface/map_painter.hpp"

namespace corpuscle::cuda {

std::unique_ptr<MapPainter> make_map_painter(Device& device);

}  // namespace corpuscle::cuda
