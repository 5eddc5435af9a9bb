// The neighbours of gas particles. Arrays are in the order of the gas's own tree, and lengths and
// masses are in its units.
#pragma once

#include "gravity/packet_walk.hpp"

namespace corpuscle::gravity {

struct alignas(16) GasSpot {
  vec3 position;
  float squared_reach;
};

/// Calls `visit(j)` for each body of a leaf that `is_near(j)`. They are tested first, so that the
/// threads of a warp each take a neighbour in every turn of the costly loop.
template <class IsNear, class Visit>
CORPUSCLE_HD inline void for_each_near(const CellBox& leaf, IsNear is_near, Visit visit) {
  uint32_t near = 0;
  for (uint32_t k = 0; k < leaf.count; ++k) near |= (is_near(leaf.first + k) ? 1U : 0U) << k;
  for (; near != 0; near &= near - 1) visit(leaf.first + lowest_bit(near));
}

/// The pairs in which either particle reaches the other.
struct GasPairs {
  Tree tree;
  vec3 sides;
  const GasSpot* spots;
  const float* squared_reaches;  ///< The largest in each cell, by slot.

  /// `visit(j, offset, spot)` gets the vector from the neighbour, and the particle itself too.
  template <class Visit>
  CORPUSCLE_HD void for_each(const GasSpot& own, Visit visit) const {
    walk_images(
        tree, sides, own.position, sqrtf(squared_reaches[0]),
        [&](uint32_t slot, const CellBox& box, vec3 point) {
          return squared_gap(point, box.low, box.high) <
                 fmaxf(own.squared_reach, squared_reaches[slot]);
        },
        [&](const CellBox& leaf, vec3 point) {
          for_each_near(
              leaf,
              [&](uint32_t j) {
                const GasSpot other = spots[j];
                const vec3 offset = point - other.position;
                return glm::dot(offset, offset) < fmaxf(own.squared_reach, other.squared_reach);
              },
              [&](uint32_t j) {
                const GasSpot other = spots[j];
                visit(j, point - other.position, other);
              });
        });
  }
};

}  // namespace corpuscle::gravity
