// The GPU's twin of compute/cpu_loops.hpp, which says what each loop does.
#pragma once

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/atomic>
#include <cuda/std/functional>
#include <thrust/iterator/counting_iterator.h>

#include <array>
#include <bit>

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
    reduce_to(result<T>(), count, zero, value_of, combine);
    wait("summing");
    return *result<T>();
  }

  template <class T, class ValueOf, class Combine>
  void reduce_to(T* to, size_t count, T zero, ValueOf value_of, Combine combine) {
    run_cub(workspace_, "summing", [&](void* workspace, size_t& bytes) {
      return cub::DeviceReduce::TransformReduce(
          workspace, bytes, thrust::counting_iterator<uint32_t>(0), to,
          static_cast<uint32_t>(count), combine, value_of, zero, stream());
    });
  }

  template <class T>
  T fetch(const T* value) {
    check(cudaMemcpyAsync(result<T>(), value, sizeof(T), cudaMemcpyDeviceToHost, stream()),
          "copying memory");
    wait("computing");
    return *result<T>();
  }

  __host__ __device__ static uint32_t exchange(uint32_t& place, uint32_t value) {
    return ::cuda::atomic_ref<uint32_t, ::cuda::thread_scope_device>(place).exchange(
        value, ::cuda::memory_order_acq_rel);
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

  template <class Key, class Value>
  void sort_pairs(Key* keys, Key* sorted_keys, Value* values, Value* sorted_values, size_t count,
                  int bits) {
    cub::DoubleBuffer<Key> both_keys(keys, sorted_keys);
    cub::DoubleBuffer<Value> both_values(values, sorted_values);
    run_cub(workspace_, "sorting", [&](void* workspace, size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(workspace, bytes, both_keys, both_values,
                                             static_cast<uint32_t>(count), 0, bits, stream());
    });
    const auto settle = [&]<class T>(const T* current, T* wanted) {
      if (current != wanted)
        check(
            cudaMemcpyAsync(wanted, current, count * sizeof(T), cudaMemcpyDeviceToDevice, stream()),
            "sorting");
    };
    settle(both_keys.Current(), sorted_keys);
    settle(both_values.Current(), sorted_values);
  }

  void finish(const char* doing) { wait(doing); }

 private:
  using Result = std::array<double, 32>;

  template <class T>
  T* result() const {
    static_assert(sizeof(T) <= sizeof(Result));
    return reinterpret_cast<T*>(result_.address());
  }

  Buffer<std::byte> workspace_;
  Readback<Result> result_;
};

}  // namespace corpuscle::cuda
