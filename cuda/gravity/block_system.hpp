#pragma once

#include "compute/backend.hpp"

namespace corpuscle::cuda {

/// The kernels of periodic gravity, gas and block time steps.
void provide_block_system(Backend& backend);

}  // namespace corpuscle::cuda
