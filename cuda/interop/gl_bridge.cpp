#include "cuda/interop/gl_bridge.hpp"

#include <glad/glad.h>

#include <cuda_gl_interop.h>

#include <map>
#include <vector>

#include "cuda/primitives/runtime.hpp"

namespace corpuscle::cuda {
namespace {

constexpr const char* doing = "sharing a buffer with OpenGL";

bool draws_on_this_gpu() {
  int drawing = -1;
  int computing = 0;
  unsigned count = 0;
  const cudaError_t status = cudaGLGetDevices(&count, &drawing, 1, cudaGLDeviceListAll);
  cudaGetLastError();
  check(cudaGetDevice(&computing), doing);
  return status == cudaSuccess && count > 0 && drawing == computing;
}

class InteropBridge final : public render::GlBridge {
 public:
  std::string_view route() const override { return "interop"; }

  void map(std::span<Mapping> mappings) override {
    mapped_.clear();
    for (const Mapping& mapping : mappings) {
      mapped_.push_back(resource(mapping.buffer));
      check(cudaGraphicsResourceSetMapFlags(mapped_.back(), mapping.is_read
                                                                ? cudaGraphicsMapFlagsReadOnly
                                                                : cudaGraphicsMapFlagsWriteDiscard),
            doing);
    }
    check(cudaGraphicsMapResources(mapped_.size(), mapped_.data(), stream()), doing);
    for (size_t i = 0; i < mappings.size(); ++i) {
      size_t bytes = 0;
      check(cudaGraphicsResourceGetMappedPointer(&mappings[i].data, &bytes, mapped_[i]), doing);
    }
  }

  void unmap(std::span<const Mapping>) override {
    check(cudaGraphicsUnmapResources(mapped_.size(), mapped_.data(), stream()), doing);
  }

  void forget(unsigned buffer) override {
    if (const auto entry = resources_.extract(buffer)) {
      cudaGraphicsUnregisterResource(entry.mapped());
    }
  }

 private:
  cudaGraphicsResource_t resource(unsigned buffer) {
    if (const auto found = resources_.find(buffer); found != resources_.end()) return found->second;
    cudaGraphicsResource_t added = nullptr;
    check(cudaGraphicsGLRegisterBuffer(&added, buffer, cudaGraphicsRegisterFlagsNone), doing);
    return resources_[buffer] = added;
  }

  std::map<unsigned, cudaGraphicsResource_t> resources_;
  std::vector<cudaGraphicsResource_t> mapped_;
};

}  // namespace

std::unique_ptr<render::GlBridge> make_gl_bridge(Device& device) {
  if (!draws_on_this_gpu()) return render::make_copying_bridge(device);
  return std::make_unique<InteropBridge>();
}

}  // namespace corpuscle::cuda
