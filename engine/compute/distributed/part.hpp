// The arithmetic of cutting a long sequence into parts. No count here is limited to 32 bits.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace corpuscle {

/// The places from `begin` up to, and without, `end`.
struct IndexRange {
  uint64_t begin = 0;
  uint64_t end = UINT64_MAX;

  uint64_t size() const { return end - begin; }
  bool has(uint64_t place) const { return place >= begin && place < end; }
  /// Those of its places that are among the `count` from `first`, counted from there.
  IndexRange among(uint64_t first, uint64_t count) const {
    return {std::clamp(begin, first, first + count) - first,
            std::clamp(end, first, first + count) - first};
  }
  /// Splits the range into consecutive pieces, none longer than `most`.
  std::vector<IndexRange> pieces(uint64_t most) const {
    std::vector<IndexRange> all;
    for (uint64_t at = begin; at < end; at = all.back().end)
      all.push_back({at, at + std::min(most, end - at)});
    return all;
  }

  bool operator==(const IndexRange&) const = default;
};

/// One of `count` shares of a range of indices, whose lengths differ by one at most.
struct Part {
  uint64_t number = 0;
  uint64_t count = 1;

  IndexRange of(uint64_t total) const {
    const auto start = [&](uint64_t k) { return total / count * k + std::min(k, total % count); };
    return {start(number), start(number + 1)};
  }
};

}  // namespace corpuscle
