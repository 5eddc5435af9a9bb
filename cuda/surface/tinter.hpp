#pragma once

#include "surface/tinter.hpp"

namespace corpuscle::cuda {

std::unique_ptr<Tinter> make_tinter(Device& device);

}  // namespace corpuscle::cuda
