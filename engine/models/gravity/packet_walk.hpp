// A walk of the cells near a point, through all periodic images of a tree.
//
// Each thread has one target. On a GPU, the 32 of a warp are neighbours along the curve, and walk
// together: they open what any of them needs, and so read the same memory. A thread sits out the
// cells that it has not opened itself, so its sums do not depend on the others.
#pragma once

#include <climits>

#include "gravity/tree.hpp"

namespace corpuscle::gravity {

constexpr uint32_t packet_size = 32;

/// All threads of a warp must call it together.
CORPUSCLE_HD inline bool any_in_packet(bool holds) {
#ifdef __CUDA_ARCH__
  return __any_sync(0xFFFFFFFF, holds);
#else
  return holds;
#endif
}

/// The bodies that one rank finds forces for, as places in a tree's order.
struct TargetList {
  const uint32_t* places = nullptr;
  uint32_t count = 0;

  /// The threads to start, which fill whole packets.
  size_t threads() const { return (size_t{count} + packet_size - 1) / packet_size * packet_size; }
  /// A thread beyond the count repeats the last, and stores nothing.
  CORPUSCLE_HD uint32_t place_of(size_t thread) const {
    return places[thread < count ? thread : count - 1];
  }
};

/// `opens(slot, box, point)` and `take_leaf(box, point)` get the point as each image sees it.
template <class Opens, class TakeLeaf>
CORPUSCLE_HD inline void walk_packet(const Tree& tree, vec3 point, bool is_needed, Opens& opens,
                                     TakeLeaf& take_leaf) {
  uint32_t stack[deepest_tree + 2];
  stack[0] = 0;
  int asleep_from = is_needed ? INT_MAX : 0;
  for (int size = 1; size > 0;) {
    const uint32_t slot = stack[--size];
    const CellBox box = tree.boxes[slot];
    bool is_open = false;
    if (size < asleep_from) {
      is_open = opens(slot, box, point);
      asleep_from = is_open ? INT_MAX : size;
    }
    if (!any_in_packet(is_open)) continue;
    if (tree.cells[slot].leaf_count > 0) {
      if (is_open) take_leaf(box, point);
    } else {
      const uint32_t first = tree.cells[slot].first;
      stack[size++] = first + 1;
      stack[size++] = first;
    }
  }
}

/// `sides` are those of the periodic box, or 0. No body beyond `reach` is wanted, and a reach of 0
/// wants none.
template <class Opens, class TakeLeaf>
CORPUSCLE_HD inline void walk_images(const Tree& tree, vec3 sides, vec3 point, float reach,
                                     Opens opens, TakeLeaf take_leaf) {
  const CellBox root = tree.boxes[0];
  ivec3 low(0);
  ivec3 high(0);
  for (int axis = 0; axis < 3 && sides.x > 0; ++axis) {
    const auto reaches = [&](int image) {
      const float seen = point[axis] + static_cast<float>(image) * sides[axis];
      return image > 0 ? seen - reach < root.high[axis] : seen + reach > root.low[axis];
    };
    while (any_in_packet(reaches(low[axis] - 1))) --low[axis];
    while (any_in_packet(reaches(high[axis] + 1))) ++high[axis];
  }
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x)
        walk_packet(tree, point + vec3(x, y, z) * sides, reach > 0, opens, take_leaf);
    }
  }
}

}  // namespace corpuscle::gravity
