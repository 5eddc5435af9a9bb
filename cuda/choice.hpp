#pragma once

namespace corpuscle {

/// Makes the GPU at this place among the visible ones the first, counting round if they are too
/// few. It must be called before CUDA or MPI starts, and before there is a second thread.
void put_gpu_first(int place);

}  // namespace corpuscle
