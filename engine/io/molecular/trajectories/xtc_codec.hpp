#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/vector.hpp"

namespace corpuscle::io::xtc {

/// What precedes the bits of an XTC frame. Coordinates are integers from `low` to `high`.
struct Packing {
  float scale = 0;  ///< the length of one integer step
  ivec3 low{0};
  ivec3 high{0};
  int small_bits = 0;  ///< the bits that the first small offset takes
};

/// Unpacks a frame's positions. Gives false if the bits make no sense.
bool unpack(std::string_view bits, const Packing& packing, std::span<vec3> positions);

// What packing and unpacking XTC share.

__extension__ using Wide = unsigned __int128;
using Triple = glm::vec<3, int64_t>;

/// The radix of three offsets that share 9, 10, ... bits. The format fixes these values, which is
/// why a few are not the cube root that they stand for.
constexpr int fewest_small_bits = 9;
constexpr int64_t small_radices[] = {
    8,       10,       12,       16,      20,      25,      32,      40,      50,      64,
    80,      101,      128,      161,     203,     256,     322,     406,     512,     645,
    812,     1024,     1290,     1625,    2048,    2580,    3250,    4096,    5060,    6501,
    8192,    10321,    13003,    16384,   20642,   26007,   32768,   41285,   52015,   65536,
    82570,   104031,   131072,   165140,  208063,  262144,  330280,  416127,  524287,  660561,
    832255,  1048576,  1321122,  1664510, 2097152, 2642245, 3329021, 4194304, 5284491, 6658042,
    8388607, 10568983, 13316085, 16777216};

inline int bit_width(Wide value) {
  const auto high = static_cast<uint64_t>(value >> 64);
  return high != 0 ? 64 + std::bit_width(high) : std::bit_width(static_cast<uint64_t>(value));
}

}  // namespace corpuscle::io::xtc
