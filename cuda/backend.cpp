#include "cuda/backend.hpp"

#include "cuda/device.hpp"
#include "cuda/pinned_memory.hpp"
#include "scene/modules.hpp"

namespace corpuscle {

std::unique_ptr<Backend> make_cuda_backend() {
  auto backend = std::make_unique<Backend>("cuda", cuda::make_device());
  backend->provide<PinnedMemory>(cuda::make_pinned_memory);
#define CORPUSCLE_PROVIDE(name) provide_cuda_##name(*backend);
  CORPUSCLE_MODULES(CORPUSCLE_PROVIDE)
  provide_cuda_render(*backend);
  return backend;
}

}  // namespace corpuscle
