// The neighbours of points in a periodic rectangle.
#pragma once

#include <cmath>
#include <cstdint>

#include "base/vector.hpp"
#include "compute/array.hpp"

namespace corpuscle {

/// A point, in 2³² parts of each side of the box. So it wraps by itself, is as precise everywhere,
/// and its differences are exact.
struct alignas(8) Spot {
  uint32_t x;
  uint32_t y;

  bool operator==(const Spot&) const = default;
};

/// `point` is measured from the box's corner, and may lie in any image of the box.
CORPUSCLE_HD inline Spot to_spot(dvec2 point, dvec2 box) {
  const dvec2 parts = glm::fract(point / box) * 0x1p32 + 0.5;
  return {static_cast<uint32_t>(static_cast<uint64_t>(parts.x)),
          static_cast<uint32_t>(static_cast<uint64_t>(parts.y))};
}

CORPUSCLE_HD inline dvec2 from_spot(Spot spot, dvec2 box) {
  return dvec2(spot.x, spot.y) * 0x1p-32 * box;
}

/// Where in an array the neighbours of one point lie, anticlockwise.
struct alignas(8) Ring {
  uint32_t first;
  uint32_t count;
};

/// The first points are a frame's particles. Any others only bound their cells.
struct Rings {
  dvec2 box{0};
  dvec3 corner{0};
  Array<Spot> spots;
  Array<Ring> rings;
  Array<uint32_t> neighbours;
  /// For cells that are not the Voronoi cells of these points, the rings list these in place of
  /// neighbours. They are measured from each cell's point.
  Array<vec2> corners;
  double spacing = 0;  ///< About the width of a cell.
};

}  // namespace corpuscle
