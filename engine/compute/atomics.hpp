// For the bodies of loops on either back end. Each gives the value before, and orders nothing else.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/vector.hpp"

namespace corpuscle {

CORPUSCLE_HD inline uint32_t add_atomically(uint32_t& place, uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&place, value);
#else
  return std::atomic_ref(place).fetch_add(value, std::memory_order_relaxed);
#endif
}

CORPUSCLE_HD inline int64_t add_atomically(int64_t& place, int64_t value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(reinterpret_cast<unsigned long long*>(&place), value);
#else
  return std::atomic_ref(place).fetch_add(value, std::memory_order_relaxed);
#endif
}

CORPUSCLE_HD inline uint32_t set_bits_atomically(uint32_t& place, uint32_t bits) {
#ifdef __CUDA_ARCH__
  return atomicOr(&place, bits);
#else
  return std::atomic_ref(place).fetch_or(bits, std::memory_order_relaxed);
#endif
}

CORPUSCLE_HD inline uint32_t exchange_atomically(uint32_t& place, uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicExch(&place, value);
#else
  return std::atomic_ref(place).exchange(value, std::memory_order_relaxed);
#endif
}

CORPUSCLE_HD inline uint32_t lower_atomically(uint32_t& place, uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicMin(&place, value);
#else
  const std::atomic_ref shared(place);
  uint32_t before = shared.load(std::memory_order_relaxed);
  while (value < before &&
         !shared.compare_exchange_weak(before, value, std::memory_order_relaxed)) {
  }
  return before;
#endif
}

CORPUSCLE_HD inline uint32_t raise_atomically(uint32_t& place, uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicMax(&place, value);
#else
  const std::atomic_ref shared(place);
  uint32_t before = shared.load(std::memory_order_relaxed);
  while (value > before &&
         !shared.compare_exchange_weak(before, value, std::memory_order_relaxed)) {
  }
  return before;
#endif
}

/// Reads a value that other threads may be changing. A GPU may give one that is a little old.
CORPUSCLE_HD inline uint32_t peek(uint32_t& place) {
#ifdef __CUDA_ARCH__
  return place;
#else
  return std::atomic_ref(place).load(std::memory_order_relaxed);
#endif
}

/// The bins of a histogram, as the body of a loop's tally() counts into them.
struct Tally {
  uint32_t* bins;  ///< They belong to one thread of the host, or to one block of a GPU.

  CORPUSCLE_HD void add(uint32_t bin) const {
#ifdef __CUDA_ARCH__
    atomicAdd(bins + bin, 1);
#else
    ++bins[bin];
#endif
  }
};

}  // namespace corpuscle
