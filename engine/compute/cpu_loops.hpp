// Loops over a back end's memory. A method that needs nothing more is written once, as a template
// over these and their twin in cuda/primitives/loops.cuh. Results do not depend on scheduling.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <numeric>
#include <vector>

#include "base/progress.hpp"
#include "compute/atomics.hpp"
#include "compute/device.hpp"
#include "compute/wide_vectors.hpp"

namespace corpuscle {

class CpuLoops {
 public:
  explicit CpuLoops(Device& /*device*/) {}

  template <class Body>
  void for_each(size_t count, Body body) {
#pragma omp parallel for if (count > chunk)
    for (size_t i = 0; i < count; ++i) body(i);
  }

  /// As for_each(), for a body that takes long, and unevenly so. It can be cancelled.
  template <class Body>
  void for_each_slowly(size_t count, const Body& body, const Progress& progress) {
#pragma omp parallel for schedule(dynamic) if (count > slow_chunk)
    for (size_t begin = 0; begin < count; begin += slow_chunk) {
      if (!progress.cancelled()) run_range(body, begin, std::min(begin + slow_chunk, count));
    }
    progress.check();
  }

  /// As for_each_slowly(), for a body that needs a kilobyte or two of local memory.
  template <class Body>
  void for_each_with_room(size_t count, const Body& body, const Progress& progress) {
    constexpr size_t piece = 32;
#pragma omp parallel for schedule(dynamic) if (count > 4 * piece)
    for (size_t begin = 0; begin < count; begin += piece) {
      if (!progress.cancelled()) run_range(body, begin, std::min(begin + piece, count));
    }
    progress.check();
  }

  /// Adds to a histogram of up to 8,192 bins what `body(i, Tally)` counts.
  template <class Body>
  void tally(int64_t* totals, uint32_t bins, size_t count, const Body& body,
             const Progress& progress) {
#pragma omp parallel for schedule(dynamic) if (count > slow_chunk)
    for (size_t begin = 0; begin < count; begin += slow_chunk) {
      if (progress.cancelled()) continue;
      std::vector<uint32_t> own(bins);
      run_range(body, begin, std::min(begin + slow_chunk, count), Tally{own.data()});
      for (uint32_t bin = 0; bin < bins; ++bin) {
        if (own[bin] > 0) add_atomically(totals[bin], own[bin]);
      }
    }
    progress.check();
  }

  /// Combines `value_of(i)` over all items in a fixed order, and waits for the result.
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

  /// As reduce(), but leaves the result in the back end's memory, for the next loop.
  template <class T, class ValueOf, class Combine>
  void reduce_to(T* result, size_t count, T zero, ValueOf value_of, Combine combine) {
    *result = reduce(count, zero, value_of, combine);
  }

  /// As reduce_to(), for each of up to 65,535 rows of `value_of(row, i)`. A row's result does not
  /// depend on how many there are.
  template <class T, class ValueOf, class Combine>
  void reduce_rows(T* results, uint32_t rows, size_t count, T zero, ValueOf value_of,
                   Combine combine) {
    for (uint32_t row = 0; row < rows; ++row)
      results[row] = reduce(count, zero, [&](size_t i) { return value_of(row, i); }, combine);
  }

  /// Waits for a value in the back end's memory.
  template <class T>
  T fetch(const T* value) {
    return *value;
  }

  /// For the bodies of a loop. What either of two that meet here wrote before, the later can read.
  static uint32_t exchange(uint32_t& place, uint32_t value) {
    return std::atomic_ref(place).exchange(value, std::memory_order_acq_rel);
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

  /// Sorts by the lowest `bits` of the keys from `first_bit` on, keeping the order of those that
  /// tie. It may overwrite its input.
  template <class Key, class Value>
  void sort_pairs(Key* keys, Key* sorted_keys, Value* values, Value* sorted_values, size_t count,
                  int bits, int first_bit = 0) {
    constexpr int digit_bits = 11;
    constexpr size_t digits = 1 << digit_bits;
    // An odd number of passes ends in the right arrays.
    for (int pass = 0; pass < ((bits - first_bit + digit_bits - 1) / digit_bits | 1); ++pass) {
      const auto digit = [&](size_t i) {
        const int shift = first_bit + pass * digit_bits;
        return shift < bits ? keys[i] >> shift & (digits - 1) : 0;
      };
      std::array<uint32_t, digits + 1> places{};
      for (size_t i = 0; i < count; ++i) ++places[digit(i) + 1];
      running_sum(places.data(), digits);
      for (size_t i = 0; i < count; ++i) {
        const uint32_t place = places[digit(i)]++;
        sorted_keys[place] = keys[i];
        sorted_values[place] = values[i];
      }
      std::swap(keys, sorted_keys);
      std::swap(values, sorted_values);
    }
  }

  /// Waits for the loops so far. `doing` completes "failed while".
  void finish(const char* /*doing*/) {}

 private:
  static constexpr size_t chunk = 4096;
  static constexpr size_t slow_chunk = 1024;

  template <class Body, class... More>
  [[gnu::flatten]] CORPUSCLE_WIDE_VECTORS static void run_range(const Body& body, size_t begin,
                                                                size_t end, More... more) {
    for (size_t i = begin; i < end; ++i) body(i, more...);
  }
};

}  // namespace corpuscle
