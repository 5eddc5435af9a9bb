#pragma once

#include <memory>

#include "compute/backend.hpp"

namespace corpuscle {

/// The back end for the first visible GPU. Throws, with the reason, if there is none to use.
std::unique_ptr<Backend> make_cuda_backend();

}  // namespace corpuscle
