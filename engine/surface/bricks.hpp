// A scalar field on a sparse grid, stored as bricks of 8 x 8 x 8 points.
//
// Invariants:
// - Brick b holds the points 8b to 8b + 7 on each axis, x fastest. Bricks are sorted by key.
// - A point that no brick holds has the value 0, which is outside the surface.
// - A brick owns the cubes and edges that start at its points, and these reach to 8b + 8. So a
//   brick exists wherever a point from 8b to 8b + 8 is not 0, and no crossing lacks an owner.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/vector.hpp"

namespace corpuscle::surface {

constexpr int brick_side = 8;
constexpr int brick_rows = brick_side * brick_side;
constexpr int brick_points = brick_rows * brick_side;
/// Grid coordinates stay below this, where a float still tells neighbouring points apart.
constexpr float grid_limit = 1 << 22;

/// Orders bricks by z, then y, then x.
using BrickKey = uint64_t;
constexpr BrickKey no_key = UINT64_MAX;
constexpr int brick_key_bits = 21;
constexpr int brick_key_bias = 1 << (brick_key_bits - 1);

CORPUSCLE_HD inline BrickKey brick_key(ivec3 brick) {
  const glm::vec<3, BrickKey> biased(brick + int{brick_key_bias});
  return (biased.z << brick_key_bits | biased.y) << brick_key_bits | biased.x;
}

/// The grid coordinates of a brick's first point.
CORPUSCLE_HD inline ivec3 brick_corner(BrickKey key) {
  constexpr BrickKey mask = (1U << brick_key_bits) - 1;
  const ivec3 biased(key & mask, (key >> brick_key_bits) & mask, key >> (2 * brick_key_bits));
  return (biased - int{brick_key_bias}) * int{brick_side};
}

/// Corners of a cube, and the neighbours above a brick, are numbered x + 2y + 4z.
CORPUSCLE_HD inline ivec3 corner_offset(int corner) {
  return {corner & 1, (corner >> 1) & 1, corner >> 2};
}

constexpr uint32_t no_brick = 0xffffffff;

struct BrickField {
  uint32_t count = 0;
  BrickKey* keys = nullptr;
  float* values = nullptr;         ///< 512 a brick
  uint8_t* inside = nullptr;       ///< a byte for each row of 8 points, with bit x set if inside
  uint32_t* neighbours = nullptr;  ///< 8 a brick, the first being the brick itself

  CORPUSCLE_HD uint32_t find_neighbour(uint32_t brick, int corner) const {
    const BrickKey wanted = keys[brick] + brick_key(corner_offset(corner)) - brick_key(ivec3(0));
    uint32_t low = brick;
    for (uint32_t high = corner < 2 ? glm::min(brick + 2, count) : count; high - low > 1;) {
      const uint32_t middle = low + (high - low) / 2;
      (keys[middle] <= wanted ? low : high) = middle;
    }
    return keys[low] == wanted ? low : no_brick;
  }

  /// The brick that holds a point, given from 0 to 8 on each axis within `brick`.
  CORPUSCLE_HD uint32_t holder(uint32_t brick, ivec3 point) const {
    return neighbours[size_t{brick} * 8 + (point.x >> 3) + 2 * (point.y >> 3) + 4 * (point.z >> 3)];
  }
  CORPUSCLE_HD static size_t row_of(uint32_t holder, ivec3 point) {
    return size_t{holder} * brick_rows + (point.z & 7) * brick_side + (point.y & 7);
  }

  CORPUSCLE_HD float value(uint32_t brick, ivec3 point) const {
    const uint32_t found = holder(brick, point);
    return found == no_brick ? 0 : values[row_of(found, point) * brick_side + (point.x & 7)];
  }

  /// Nine bits: which of the points (0, y, z) to (8, y, z) are inside.
  CORPUSCLE_HD uint32_t inside_row(uint32_t brick, int y, int z) const {
    const auto byte_at = [&](ivec3 point) -> uint32_t {
      const uint32_t found = holder(brick, point);
      return found == no_brick ? 0 : inside[row_of(found, point)];
    };
    return byte_at({0, y, z}) | (byte_at({brick_side, y, z}) & 1) << brick_side;
  }
};

}  // namespace corpuscle::surface
