#pragma once

#include "surface/imager.hpp"

namespace corpuscle::cuda {

std::unique_ptr<Imager> make_imager(Device& device);

}  // namespace corpuscle::cuda
