// The GPU's twin of compute/cpu_loops.hpp, which says what each loop does.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/atomic>
#include <cuda/std/functional>
#include <thrust/iterator/counting_iterator.h>

#include <algorithm>
#include <bit>

#include "base/progress.hpp"
#include "compute/atomics.hpp"
#include "cuda/primitives/cub_workspace.cuh"
#include "cuda/primitives/mailbox.hpp"
#include "cuda/primitives/warp.cuh"

namespace corpuscle::cuda {

template <class Body>
__global__ void run_for_each(size_t count, Body body) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) body(i);
}

/// Small blocks free their processor sooner where threads take unevenly long.
constexpr int slow_threads = 128;

template <class Body>
__global__ void __launch_bounds__(slow_threads)
    run_slowly(size_t count, const __grid_constant__ Body body) {
  const size_t i = size_t{blockIdx.x} * slow_threads + threadIdx.x;
  if (i < count) body(i);
}

/// Each warp takes `lanes` items at a time, until none is left.
template <class Body>
__global__ void __launch_bounds__(slow_threads)
    run_in_few_warps(size_t count, uint32_t lanes, uint32_t* taken,
                     const __grid_constant__ Body body) {
  while (true) {
    const size_t first =
        size_t{lanes} * __shfl_sync(all_lanes, lane() == 0 ? atomicAdd(taken, 1) : 0, 0);
    if (first >= count) return;
    if (lane() < lanes && first + lane() < count) body(first + lane());
  }
}

template <class Body>
__global__ void __launch_bounds__(slow_threads)
    run_tally(int64_t* totals, uint32_t bins, size_t count, const __grid_constant__ Body body) {
  extern __shared__ uint32_t own_bins[];
  for (uint32_t bin = threadIdx.x; bin < bins; bin += slow_threads) own_bins[bin] = 0;
  __syncthreads();
  const size_t i = size_t{blockIdx.x} * slow_threads + threadIdx.x;
  if (i < count) body(i, Tally{own_bins});
  __syncthreads();
  for (uint32_t bin = threadIdx.x; bin < bins; bin += slow_threads) {
    if (own_bins[bin] > 0) add_atomically(totals[bin], own_bins[bin]);
  }
}

template <class T>
__global__ void post_value(MailSlot<T> slot, const T* value) {
  slot.post(*value);
}

constexpr int reducing_threads = 256;

/// Each block reduces a part of one row. The same parts of all rows run together, so that what they
/// all read stays in the cache.
template <class T, class ValueOf, class Combine>
__global__ void __launch_bounds__(reducing_threads)
    reduce_parts(T* parts, uint32_t count, T zero, ValueOf value_of, Combine combine) {
  using Reduce = cub::BlockReduce<T, reducing_threads>;
  __shared__ typename Reduce::TempStorage storage;
  for (uint32_t i = blockIdx.y * reducing_threads + threadIdx.x; i < count;
       i += gridDim.y * reducing_threads)
    zero = combine(zero, value_of(blockIdx.x, i));
  const T part = Reduce(storage).Reduce(zero, combine);
  if (threadIdx.x == 0) parts[blockIdx.x * gridDim.y + blockIdx.y] = part;
}

template <class T>
struct PartOfRow {
  const T* parts;
  uint32_t count;

  __device__ T operator()(uint32_t row, uint32_t i) const { return parts[row * count + i]; }
};

class Loops {
 public:
  explicit Loops(Device& device) : workspace_(device), result_(device) {}

  template <class Body>
  void for_each(size_t count, Body body) {
    constexpr int threads = 256;
    if (count > 0) run_for_each<<<blocks_for(count, threads), threads, 0, stream()>>>(count, body);
  }

  template <class Body>
  void for_each_slowly(size_t count, const Body& body, const Progress& progress) {
    progress.check();
    if (count == 0) return;
    run_slowly<<<blocks_for(count, slow_threads), slow_threads, 0, stream()>>>(count, body);
  }

  /// Only so many warps run at once as the caches have room for. Few items are spread over more
  /// warps, whose threads then wait less for each other.
  template <class Body>
  void for_each_with_room(size_t count, const Body& body, const Progress& progress) {
    constexpr unsigned blocks_per_processor = 3;
    progress.check();
    if (count == 0) return;
    const unsigned blocks = blocks_per_processor * gpu_traits().processors;
    const uint32_t lanes = std::min<uint32_t>(
        std::bit_ceil(blocks_for(count, blocks * slow_threads / warp_lanes)), warp_lanes);
    auto* taken = reinterpret_cast<uint32_t*>(result_.resize(most_result_bytes));
    check(cudaMemsetAsync(taken, 0, sizeof *taken, stream()), "starting a loop");
    run_in_few_warps<<<blocks, slow_threads, 0, stream()>>>(count, lanes, taken, body);
  }

  template <class Body>
  void tally(int64_t* totals, uint32_t bins, size_t count, const Body& body,
             const Progress& progress) {
    progress.check();
    if (count == 0) return;
    run_tally<<<blocks_for(count, slow_threads), slow_threads, bins * sizeof(uint32_t), stream()>>>(
        totals, bins, count, body);
  }

  template <class T, class ValueOf, class Combine>
  T reduce(size_t count, T zero, ValueOf value_of, Combine combine) {
    T* result = reinterpret_cast<T*>(result_.resize(most_result_bytes));
    reduce_to(result, count, zero, value_of, combine);
    return fetch(result);
  }

  template <class T, class ValueOf, class Combine>
  void reduce_to(T* to, size_t count, T zero, ValueOf value_of, Combine combine) {
    run_cub(workspace_, "summing", [&](void* workspace, size_t& bytes) {
      return cub::DeviceReduce::TransformReduce(
          workspace, bytes, thrust::counting_iterator<uint32_t>(0), to,
          static_cast<uint32_t>(count), combine, value_of, zero, stream());
    });
  }

  template <class T, class ValueOf, class Combine>
  void reduce_rows(T* results, uint32_t rows, size_t count, T zero, ValueOf value_of,
                   Combine combine) {
    const unsigned parts =
        count <= 4 * reducing_threads ? 1 : std::min(blocks_for(count, reducing_threads), 512U);
    T* to =
        parts == 1 ? results : reinterpret_cast<T*>(workspace_.resize(sizeof(T) * rows * parts));
    reduce_parts<<<dim3(rows, parts), reducing_threads, 0, stream()>>>(to, count, zero, value_of,
                                                                       combine);
    if (parts == 1) return;
    reduce_parts<<<rows, reducing_threads, 0, stream()>>>(results, parts, zero,
                                                          PartOfRow<T>{to, parts}, combine);
  }

  template <class T>
  T fetch(const T* value) {
    post_value<<<1, 1, 0, stream()>>>(mailbox_.slot<T>(), value);
    return mailbox_.receive<T>("computing");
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
                  int bits, int first_bit = 0) {
    cub::DoubleBuffer<Key> both_keys(keys, sorted_keys);
    cub::DoubleBuffer<Value> both_values(values, sorted_values);
    run_cub(workspace_, "sorting", [&](void* workspace, size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(workspace, bytes, both_keys, both_values,
                                             static_cast<uint32_t>(count), first_bit, bits,
                                             stream());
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
  static constexpr size_t most_result_bytes = 256;

  Buffer<std::byte> workspace_;
  Buffer<std::byte> result_;
  Mailbox<most_result_bytes> mailbox_;
};

}  // namespace corpuscle::cuda
