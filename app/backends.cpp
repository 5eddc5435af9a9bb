#include "app/backends.hpp"

#include "scene/registry.hpp"

#ifdef CORPUSCLE_WITH_CUDA
#include "cuda/backend.hpp"
#endif

namespace corpuscle {

std::unique_ptr<Backend> open_backend(std::string_view choice, const Warn& warn) {
  if (choice == "cpu") return make_cpu_backend();
  try {
#ifdef CORPUSCLE_WITH_CUDA
    return make_cuda_backend();
#else
    fail("this program was built without CUDA");
#endif
  } catch (const Error& reason) {
    if (choice == "cuda") fail("The CUDA back end cannot run: {}.", reason.what());
    warn(text("Computing on the CPU, since {}.", reason.what()));
    return make_cpu_backend();
  }
}

}  // namespace corpuscle
