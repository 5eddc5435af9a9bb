#pragma once

#include "compute/distributed/courier.hpp"

namespace corpuscle::cuda {

std::unique_ptr<PinnedMemory> make_pinned_memory(Device& device);

}  // namespace corpuscle::cuda
