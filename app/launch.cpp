#include "app/launch.hpp"

#include "core/error.hpp"
#include "core/launcher.hpp"

#ifdef CORPUSCLE_WITH_CUDA
#include "cuda/choice.hpp"
#endif
#ifdef CORPUSCLE_WITH_MPI
#include "mpi/mpi_ranks.hpp"
#endif

namespace corpuscle {

std::unique_ptr<Ranks> open_ranks() {
  if (!is_launched()) return std::make_unique<Ranks>();
#ifdef CORPUSCLE_WITH_CUDA
  put_gpu_first(place_on_node());
#endif
#ifdef CORPUSCLE_WITH_MPI
  return make_mpi_ranks();
#else
  fail("This program was built without MPI, so it cannot run as one of several processes.");
#endif
}

}  // namespace corpuscle
