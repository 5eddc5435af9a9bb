#pragma once

#include <memory>

#include "compute/device.hpp"

namespace corpuscle::cuda {

std::unique_ptr<Device> make_device();

}  // namespace corpuscle::cuda
