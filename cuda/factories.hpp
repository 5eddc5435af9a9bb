// What the CUDA back end makes directly, for itself and for the library.
#pragma once

#include <memory>

#include "compute/device.hpp"
#include "compute/distributed/device_exchange.hpp"
#include "surface/quicksurf.hpp"

namespace corpuscle::cuda {

std::unique_ptr<Device> make_device();
std::unique_ptr<PinnedMemory> make_pinned_memory(Device& device);
std::unique_ptr<surface::QuickSurf> make_quicksurf(Device& device);

}  // namespace corpuscle::cuda
