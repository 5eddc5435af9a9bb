#pragma once

#include "render/rasteriser.hpp"

namespace corpuscle::cuda {

std::unique_ptr<Rasteriser> make_rasteriser(Device& device);

}  // namespace corpuscle::cuda
