#include <sys/mman.h>

#include <cstdlib>

#include "base/error.hpp"
#include "compute/buffer.hpp"
#include "cuda/factories.hpp"
#include "cuda/primitives/runtime.hpp"

namespace corpuscle::cuda {
namespace {

class CudaPinnedMemory final : public PinnedMemory {
 public:
  std::byte* resize(size_t bytes) override {
    if (bytes > capacity_) {
      // Huge pages are locked several times as fast as those that cudaMallocHost takes.
      constexpr size_t huge_page = 2 << 20;
      constexpr size_t small_page = 4 << 10;
      const size_t page = bytes < 2 * huge_page ? small_page : huge_page;
      const size_t wanted = (with_headroom(bytes) + page - 1) / page * page;
      capacity_ = 0;
      locked_.reset();
      memory_.reset(std::aligned_alloc(page, wanted));
      if (!memory_) fail("There is not enough host memory.");
      if (page == huge_page) madvise(memory_.get(), wanted, MADV_HUGEPAGE);
      // Touched here, where other threads need not wait as they do within the driver.
      for (size_t at = 0; at < wanted; at += small_page) static_cast<char*>(memory_.get())[at] = 0;
      check(cudaHostRegister(memory_.get(), wanted, cudaHostRegisterDefault),
            "locking host memory");
      locked_.reset(memory_.get());
      capacity_ = wanted;
    }
    return static_cast<std::byte*>(memory_.get());
  }

 private:
  std::unique_ptr<void, void (*)(void*)> memory_{nullptr, std::free};
  std::unique_ptr<void, cudaError_t (*)(void*)> locked_{nullptr, cudaHostUnregister};
  size_t capacity_ = 0;
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(std::string name) : name_(std::move(name)) {}
  ~CudaDevice() override { free_recycled(); }

  std::string name() const override { return name_; }
  bool is_host() const override { return false; }
  void copy(void* to, const void* from, size_t bytes) override {
    if (bytes == 0) return;
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()), "copying memory");
    wait("copying memory");
  }
  void await_others() override { cudaDeviceSynchronize(); }

 private:
  void* obtain(size_t bytes) override {
    void* data = nullptr;
    const cudaError_t status = cudaMalloc(&data, bytes);
    if (status != cudaErrorMemoryAllocation) check(status, "allocating memory");
    cudaGetLastError();  // or the next launch would report a lack of memory as its own failure
    return data;
  }
  void give_up(void* data) override { cudaFree(data); }
  size_t free_bytes() const override {
    size_t free = 0;
    size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "asking for free memory");
    return free;
  }

  std::string name_;
};

}  // namespace

std::unique_ptr<PinnedMemory> make_pinned_memory(Device& /*device*/) {
  return std::make_unique<CudaPinnedMemory>();
}

std::unique_ptr<Device> make_device() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) fail("no NVIDIA driver is installed");
  if (driver / 1000 < CUDART_VERSION / 1000) {
    fail("the NVIDIA driver is too old: it runs CUDA {}.{}, and CUDA {} is needed", driver / 1000,
         driver % 1000 / 10, CUDART_VERSION / 1000);
  }
  cudaDeviceProp properties{};
  if (const cudaError_t status = cudaGetDeviceProperties(&properties, 0); status != cudaSuccess) {
    fail("no NVIDIA GPU can be used ({})", cudaGetErrorString(status));
  }
  const std::string name = properties.name;
  const cudaError_t status = find_kernels();
  // A driver runs machine code from any toolkit of its major version, but PTX only up to its own.
  if (status == cudaErrorUnsupportedPtxVersion) {
    fail(
        "this build has no machine code for the {}, and its PTX needs a driver for CUDA {}.{}, "
        "where this one runs {}.{}. "
        "Update the driver, or build with CORPUSCLE_CUDA_ARCH={}{}",
        name, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10, driver / 1000, driver % 1000 / 10,
        properties.major, properties.minor);
  }
  if (status != cudaSuccess) {
    fail("this build cannot run on the {}, of compute capability {}.{} ({})", name,
         properties.major, properties.minor, cudaGetErrorString(status));
  }
  return std::make_unique<CudaDevice>(name);
}

}  // namespace corpuscle::cuda
