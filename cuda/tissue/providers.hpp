#pragma once

#include "compute/backend.hpp"

namespace corpuscle::tissue {

void provide_cuda_voronoi_system(Backend& backend);
void provide_cuda_vertex_system(Backend& backend);

}  // namespace corpuscle::tissue
