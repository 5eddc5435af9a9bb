#pragma once

#include "compute/distributed/device_exchange.hpp"

namespace corpuscle::cuda {

std::unique_ptr<PinnedMemory> make_pinned_memory(Device& device);

}  // namespace corpuscle::cuda
