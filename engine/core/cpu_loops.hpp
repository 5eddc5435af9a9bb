// Loops over a back end's memory. A method that needs nothing more is written once, as a template
// over these and their twin in cuda/primitives/loops.cuh. Results do not depend on scheduling.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "core/device.hpp"

namespace corpuscle {

class CpuLoops {
 public:
  explicit CpuLoops(Device& /*device*/) {}

  template <class Body>
  void for_each(size_t count, Body body) {
#pragma omp parallel for if (count > chunk)
    for (size_t i = 0; i < count; ++i) body(i);
  }

  /// Waits for its result.
  template <class T, class ValueOf, class Combine>
  T reduce(size_t count, T zero, ValueOf value_of, Combine combine) {
    std::vector<T> parts((count + chunk - 1) / chunk, zero);
#pragma omp parallel for if (count > chunk)
    for (size_t part = 0; part < parts.size(); ++part) {
      for (size_t i = part * chunk; i < std::min(count, (part + 1) * chunk); ++i) {
        parts[part] = combine(parts[part], value_of(i));
      }
    }
    return std::accumulate(parts.begin(), parts.end(), zero, combine);
  }

  /// Replaces each value with the sum of those up to and including it.
  template <class T>
  void running_sum(T* values, size_t count) {
    std::partial_sum(values, values + count, values);
  }

  /// Sorts by the upper halves, which are below `keys`, and keeps the order of those that tie.
  void sort_by_upper_half(const uint64_t* from, uint64_t* to, size_t count, uint32_t keys) {
    std::vector<uint32_t> places(keys + 1);
    for (size_t i = 0; i < count; ++i) ++places[(from[i] >> 32) + 1];
    running_sum(places.data(), places.size());
    for (size_t i = 0; i < count; ++i) to[places[from[i] >> 32]++] = from[i];
  }

  /// Waits for the loops so far. `doing` completes "failed while".
  void finish(const char* /*doing*/) {}

 private:
  static constexpr size_t chunk = 4096;
};

}  // namespace corpuscle
