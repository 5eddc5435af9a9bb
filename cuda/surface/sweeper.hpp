#pragma once

#include "surface/sweeper.hpp"

namespace corpuscle::cuda {

std::unique_ptr<Sweeper> make_sweeper(Device& device);

}  // namespace corpuscle::cuda
