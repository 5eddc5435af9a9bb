// The GPU's twin of core/cpu_loops.hpp, which says what each loop does.
#pragma once

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>
#include <thrust/iterator/counting_iterator.h>

#include <array>
#include <bit>
#include <cstring>

#include "cuda/primitives/cub_workspace.cuh"

namespace corpuscle::cuda {

template <class Body>
__global__ void run_for_each(size_t count, Body body) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) body(i);
}

class Loops {
 public:
  explicit Loops(Device& device) : workspace_(device) {}

  template <class Body>
  void for_each(size_t count, Body body) {
    constexpr int threads = 256;
    if (count > 0) run_for_each<<<blocks_for(count, threads), threads, 0, stream()>>>(count, body);
  }

  template <class T, class ValueOf, class Combine>
  T reduce(size_t count, T zero, ValueOf value_of, Combine combine) {
    static_assert(sizeof(T) <= sizeof(Result));
    run_cub(workspace_, "summing", [&](void* workspace, size_t& bytes) {
      return cub::DeviceReduce::TransformReduce(
          workspace, bytes, thrust::counting_iterator<uint32_t>(0),
          reinterpret_cast<T*>(result_.address()), static_cast<uint32_t>(count), combine, value_of,
          zero, stream());
    });
    wait("summing");
    return *reinterpret_cast<T*>(result_.address());
  }

  template <class T>
  void running_sum(T* values, size_t count) {
    run_cub(workspace_, "summing", [&](void* workspace, size_t& bytes) {
      return cub::DeviceScan::InclusiveScan(workspace, bytes, values, values, ::cuda::std::plus<>(),
                                            static_cast<uint32_t>(count), stream());
    });
  }

  /// A template, so that only its users compile the sort.
  template <class Key>
  void sort_by_upper_half(const Key* from, Key* to, size_t count, uint32_t keys) {
    run_cub(workspace_, "sorting", [&](void* workspace, size_t& bytes) {
      return cub::DeviceRadixSort::SortKeys(workspace, bytes, from, to,
                                            static_cast<uint32_t>(count), 32,
                                            32 + std::bit_width(keys), stream());
    });
  }

  void finish(const char* doing) { wait(doing); }

 private:
  using Result = std::array<double, 32>;

  Buffer<std::byte> workspace_;
  Readback<Result> result_;
};

}  // namespace corpuscle::cuda
