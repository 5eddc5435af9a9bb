#pragma once

#include "compute/backend.hpp"

namespace corpuscle::cuda {

/// Also provides the trimming of meshes, which shares its neighbour search.
void provide_excluded_surface(Backend& backend);

}  // namespace corpuscle::cuda
