#pragma once

#include <memory>

#include "compute/backend.hpp"

namespace corpuscle {

/// The back end for the first visible GPU. Throws, with the reason, if there is none to use.
std::unique_ptr<Backend> make_cuda_backend();

/// Makes the GPU at this place among the visible ones the first, counting round if they are too
/// few. It must be called before CUDA or MPI starts, and before there is a second thread.
void put_gpu_first(int place);

}  // namespace corpuscle
