#include "cuda/pinned_memory.hpp"

#include "compute/buffer.hpp"
#include "cuda/primitives/runtime.hpp"

namespace corpuscle::cuda {
namespace {

class CudaPinnedMemory final : public PinnedMemory {
 public:
  std::byte* resize(size_t bytes) override {
    if (bytes > capacity_) {
      capacity_ = 0;
      memory_.reset();
      void* data = nullptr;
      check(cudaMallocHost(&data, with_headroom(bytes)), "allocating host memory");
      memory_.reset(data);
      capacity_ = with_headroom(bytes);
    }
    return static_cast<std::byte*>(memory_.get());
  }

 private:
  std::unique_ptr<void, cudaError_t (*)(void*)> memory_{nullptr, cudaFreeHost};
  size_t capacity_ = 0;
};

}  // namespace

std::unique_ptr<PinnedMemory> make_pinned_memory(Device& /*device*/) {
  return std::make_unique<CudaPinnedMemory>();
}

}  // namespace corpuscle::cuda
