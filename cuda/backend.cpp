#include "cuda/backend.hpp"

#include "cuda/factories.hpp"
#include "scene/modules.hpp"

namespace corpuscle {

std::unique_ptr<Backend> make_cuda_backend() {
  auto backend = std::make_unique<Backend>("cuda", cuda::make_device());
  backend->provide<PinnedMemory>(cuda::make_pinned_memory);
#define CORPUSCLE_PROVIDE(name) name::provide_cuda(*backend);
  CORPUSCLE_METHODS(CORPUSCLE_PROVIDE)
  CORPUSCLE_MODELS(CORPUSCLE_PROVIDE)
#define CORPUSCLE_PROVIDE_MODIFIER(name) analysis::provide_cuda_##name(*backend);
  CORPUSCLE_MODIFIERS(CORPUSCLE_PROVIDE_MODIFIER)
  render::provide_cuda(*backend);
  return backend;
}

}  // namespace corpuscle
