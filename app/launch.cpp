#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include "app/backends.hpp"
#include "base/assets.hpp"
#include "base/error.hpp"
#include "compute/distributed/communicator.hpp"

#ifdef CORPUSCLE_WITH_CUDA
#include "cuda/backend.hpp"
#endif

namespace corpuscle::app {

std::unique_ptr<Communicator> open_ranks() {
  if (!is_launched()) return std::make_unique<Communicator>();
#ifdef CORPUSCLE_WITH_CUDA
  put_gpu_first(place_on_node());
#endif
#ifdef CORPUSCLE_WITH_MPI
  const std::string_view bytes = asset("mpi.so");
  const int file = memfd_create("corpuscle-mpi", MFD_CLOEXEC);
  if (write(file, bytes.data(), bytes.size()) != std::ssize(bytes))
    fail("There is not enough memory to start MPI.");
  void* module = dlopen(text("/proc/self/fd/{}", file).c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (module == nullptr) fail("MPI cannot be loaded: {}.", dlerror());
  return std::unique_ptr<Communicator>(
      reinterpret_cast<Communicator* (*)()>(dlsym(module, "corpuscle_new_mpi_ranks"))());
#else
  fail("This program was built without MPI, so it cannot run as one of several processes.");
#endif
}

}  // namespace corpuscle::app
