#pragma once

#include <cmath>
#include <cstdint>

#include "base/vector.hpp"

namespace corpuscle::neighbours {

constexpr int key_levels = 21;
constexpr uint64_t end_of_curve = uint64_t{1} << 3 * key_levels;

/// How many of some sorted values are no more than `value`.
template <class T>
CORPUSCLE_HD inline uint32_t count_up_to(const T* sorted, uint32_t count, T value) {
  uint32_t low = 0;
  while (low < count) {
    const uint32_t middle = low + (count - low) / 2;
    if (sorted[middle] <= value) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

/// The place of a grid point along the Hilbert curve (Skilling 2004). Each three bits name an
/// octant.
CORPUSCLE_HD inline uint64_t hilbert_key(glm::uvec3 point) {
  for (uint32_t bit = 1U << (key_levels - 1); bit > 1; bit >>= 1) {
    for (int axis = 0; axis < 3; ++axis) {
      const bool is_set = (point[axis] & bit) != 0;
      const uint32_t swapped = is_set ? 0 : (point.x ^ point[axis]) & (bit - 1);
      point.x ^= is_set ? bit - 1 : swapped;
      point[axis] ^= swapped;
    }
  }
  point.y ^= point.x;
  point.z ^= point.y;
  uint32_t flips = point.z >> 1;
  for (int shift = 1; shift < key_levels; shift *= 2) flips ^= flips >> shift;
  uint64_t key = 0;
  for (int axis = 0; axis < 3; ++axis) {
    uint64_t spread = point[axis] ^ flips;
    spread = (spread | spread << 32) & 0x001f00000000ffff;
    spread = (spread | spread << 16) & 0x001f0000ff0000ff;
    spread = (spread | spread << 8) & 0x100f00f00f00f00f;
    spread = (spread | spread << 4) & 0x10c30c30c30c30c3;
    spread = (spread | spread << 2) & 0x1249249249249249;
    key = key << 1 | spread;
  }
  return key;
}

/// The Hilbert key of a position in units of the system's size. The grid is even out to 64 of
/// those, and all that lies beyond is squeezed into its rim, so that one far body cannot coarsen it
/// for the rest.
CORPUSCLE_HD inline uint64_t key_of(vec3 position) {
  constexpr float half = 1 << (key_levels - 1);
  glm::uvec3 point;
  for (int axis = 0; axis < 3; ++axis) {
    const float far = fabsf(position[axis]) * (1.0F / 64);
    const float squeezed = copysignf(far <= 1 ? 0.5F * far : 1 - 0.5F / far, position[axis]);
    point[axis] =
        static_cast<uint32_t>(fminf(fmaxf(half + floorf(half * squeezed), 0), 2 * half - 1));
  }
  return hilbert_key(point);
}

}  // namespace corpuscle::neighbours
