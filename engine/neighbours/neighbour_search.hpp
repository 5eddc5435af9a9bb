// The search for the points near a place, on the host or a device, in any cell.
//
// The points are wrapped into the cell, and ordered so that those close in the array are close in
// space. Over them lies a complete binary tree of bounding boxes. Node 1 is the root, node n has
// the children 2n and 2n + 1, and the nodes of a level split the array evenly. Unlike a grid's, its
// cost does not depend on how unevenly the points are spread.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include "compute/fast_math.hpp"
#include "compute/lockstep.hpp"
#include "data/cell.hpp"

namespace corpuscle::neighbours {

struct alignas(16) SearchPoint {
  vec3 position;
  uint32_t index;  ///< of the particle that it is
};

struct alignas(8) BoundingBox {
  vec3 low{HUGE_VALF};
  vec3 high{-HUGE_VALF};

  CORPUSCLE_HD BoundingBox with(const BoundingBox& other) const {
    return {glm::min(low, other.low), glm::max(high, other.high)};
  }
};

struct Neighbour {
  uint32_t slot;  ///< its place among the ordered points
  uint32_t index;
  float squared_distance;
  ivec3 image;  ///< the edges of the cell that are added to its position
  vec3 offset;  ///< from the place that was searched about, to that image
};

struct EveryBox {
  CORPUSCLE_HD bool operator()(const BoundingBox& /*box*/, vec3 /*place*/) const { return true; }
};

/// A view of a tree that a PointTree or a NeighbourFinder owns.
struct NeighbourSearch {
  static constexpr uint32_t leaf_size = 16;

  /// The cell's corner is measured as the positions are.
  NeighbourSearch(size_t point_count, const std::optional<Cell>& cell);

  size_t node_count() const { return size_t{2} << depth; }
  /// The slot of the first point of a node on a level. For one past its last node, it is `count`.
  CORPUSCLE_HD uint32_t first_slot(uint32_t node, int level) const {
    return static_cast<uint32_t>(uint64_t{node - (1U << level)} * count >> level);
  }
  CORPUSCLE_HD BoundingBox bounds(uint32_t node, int level) const {
    BoundingBox box;
    for (uint32_t slot = first_slot(node, level); slot < first_slot(node + 1, level); ++slot)
      box = box.with({points[slot].position, points[slot].position});
    return box;
  }
  CORPUSCLE_HD dvec3 wrapped(dvec3 place) const {
    return is_periodic ? place - edges * glm::floor(to_fractions * (place - corner)) : place;
  }

  /// Calls `visit(Neighbour)` for each point and periodic image within a distance of a wrapped
  /// place, until that returns true. It looks no farther than `most_cells` along each edge.
  template <class Visit>
  CORPUSCLE_HD bool any_near(vec3 place, float squared_distance, float most_cells,
                             Visit visit) const {
    return search(
        place, 0, squared_distance, most_cells,
        [&](uint32_t leaf, vec3 from, ivec3 image) {
          return any_in_leaf(leaf, from, squared_distance, image, visit);
        },
        EveryBox());
  }

  /// The same for all that lie in slots up to `last_slot`, and perhaps some after. A GPU's threads
  /// walk the tree together, which is faster if their places are close.
  template <class Visit>
  CORPUSCLE_HD void for_each_near(vec3 place, float squared_distance, uint32_t last_slot,
                                  Visit visit) const {
    if (count == 0) return;
    const Lockstep threads;
    const ImageRange own = images_near(place, squared_distance, HUGE_VALF);
    ImageRange all;
    for (int axis = 0; axis < 3 && is_periodic; ++axis) {
      while (threads.any(own.low[axis] < all.low[axis])) --all.low[axis];
      while (threads.any(own.high[axis] > all.high[axis])) ++all.high[axis];
    }
    const auto last_leaf =
        static_cast<uint32_t>((1U << depth) + glm::min(((uint64_t{last_slot} + 1) << depth) / count,
                                                       uint64_t{1} << depth));
    for (ivec3 image = all.low; image.z <= all.high.z; all.advance(image)) {
      const vec3 from = place - glm::mat3(edges) * vec3(image);
      int height = depth;
      for (uint32_t node = 1; node != 0;) {
        const BoundingBox box = boxes[node];
        const bool is_near =
            squared_gap(from, box.low, box.high) <= squared_distance && node << height <= last_leaf;
        if (threads.any(is_near) && height > 0) {
          node *= 2;
          --height;
          continue;
        }
        if (is_near) {
          any_in_leaf(node, from, squared_distance, image, [&](const Neighbour& each) {
            visit(each);
            return false;
          });
        }
        step_right(node, height);
      }
    }
  }

  /// At least the number of points and images within a distance, from nodes that lie `height`
  /// levels above the leaves. It stops counting at `enough`.
  CORPUSCLE_HD uint32_t bound_on_count(vec3 place, float squared_distance, int height,
                                       uint32_t enough) const {
    NeighbourSearch coarse = *this;
    coarse.depth = glm::max(depth - height, 0);
    uint32_t found = 0;
    coarse.search(
        place, 0, squared_distance, HUGE_VALF,
        [&](uint32_t node, vec3, ivec3) {
          found += first_slot(node + 1, coarse.depth) - first_slot(node, coarse.depth);
          return found >= enough;
        },
        EveryBox());
    return found;
  }

  /// As any_near(), about one of the points, which it leaves out, though not its images. It looks
  /// at the points beside that one first, so `visit` may soon shorten the distance. It passes over
  /// any box for which `wants(box, place)` is false.
  template <class Visit, class Wants = EveryBox>
  CORPUSCLE_HD bool any_around(uint32_t slot, const float& squared_distance, float most_cells,
                               Visit visit, Wants wants = {}) const {
    const auto leaf = static_cast<uint32_t>((static_cast<float>(slot) + 0.5F) * leaves_per_slot);
    return search(
        points[slot].position, glm::min(leaf, (1U << depth) - 1), squared_distance, most_cells,
        [&](uint32_t near, vec3 from, ivec3 image) {
          return any_in_leaf(near, from, squared_distance, image, [&](const Neighbour& each) {
            return (each.slot != slot || each.image != ivec3(0)) && visit(each);
          });
        },
        wants);
  }

  SearchPoint* points = nullptr;
  BoundingBox* boxes = nullptr;  ///< by node
  uint32_t count;
  int depth = 0;  ///< the level of the leaves
  float leaves_per_slot = 0;
  bool is_periodic = false;
  glm::dmat3 edges{0};
  glm::dmat3 to_fractions{0};  ///< with a row of zeros for an open axis
  dvec3 corner{0};
  vec3 cells_per_length{0};         ///< one over the cell's widths, or 0 along an open axis
  float shortest_edge = HUGE_VALF;  ///< of those that repeat

 private:
  /// Both ends are included.
  struct ImageRange {
    ivec3 low{0};
    ivec3 high{0};

    /// After the last image, z is beyond the range.
    CORPUSCLE_HD void advance(ivec3& image) const {
      if (++image.x > high.x) image = {low.x, image.y + 1, image.z};
      if (image.y > high.y) image = {low.x, low.y, image.z + 1};
    }
  };

  CORPUSCLE_HD ImageRange images_near(vec3 place, float squared_distance, float most_cells) const {
    constexpr float rounding = 1e-4F;
    const vec3 fractions = glm::mat3(to_fractions) * (place - vec3(corner));
    const vec3 reach = glm::min(glm::min(sqrtf(squared_distance), 1e30F) * cells_per_length +
                                    rounding * glm::sign(cells_per_length),
                                most_cells);
    return {glm::floor(fractions - reach), glm::floor(fractions + reach)};
  }

  /// Goes up from right children, and then on to the right. After the last node comes 0.
  CORPUSCLE_HD static void step_right(uint32_t& node, int& height) {
    const int climb = lowest_bit(~node);
    height += climb;
    node >>= climb;
    if (node != 0) ++node;
  }

  /// Calls `visit(leaf, place in its image, image)` until that returns true.
  template <class Visit, class Wants>
  CORPUSCLE_HD bool search(vec3 place, uint32_t home, const float& squared_distance,
                           float most_cells, const Visit& visit, const Wants& wants) const {
    if (count == 0) return false;
    ImageRange range;
    vec3 from = place;
    for (ivec3 image(0);; from = place - glm::mat3(edges) * vec3(image)) {
      if (any_in_image(from, home, squared_distance, image, visit, wants)) return true;
      if (!is_periodic || squared_distance < 0) return false;
      if (image == ivec3(0)) {
        range = images_near(place, squared_distance, most_cells);
        image = range.low - ivec3(1, 0, 0);
      }
      do {
        range.advance(image);
        if (image.z > range.high.z) return false;
      } while (image == ivec3(0));
    }
  }

  /// It walks from left to right, through a tree that is mirrored so that the leaf `home` is first.
  /// Finding a leaf and reading it are separate loops, so that a GPU's threads do each together.
  template <class Visit, class Wants>
  CORPUSCLE_HD bool any_in_image(vec3 place, uint32_t home, const float& squared_distance,
                                 ivec3 image, const Visit& visit, const Wants& wants) const {
    int height = home > 0 && image == ivec3(0) ? 0 : depth;
    for (uint32_t node = 1U << (depth - height); node != 0;) {
      uint32_t leaf = 0;
      while (node != 0 && leaf == 0) {
        const uint32_t mirrored = node ^ (home >> height);
        const BoundingBox box = boxes[mirrored];
        const bool is_near =
            squared_gap(place, box.low, box.high) <= squared_distance && wants(box, place);
        if (is_near && height > 0) {
          node *= 2;
          --height;
          continue;
        }
        if (is_near) leaf = mirrored;
        step_right(node, height);
      }
      if (leaf == 0) break;
      if (visit(leaf, place, image)) return true;
    }
    return false;
  }

  template <class Visit>
  CORPUSCLE_HD bool any_in_leaf(uint32_t leaf, vec3 place, float squared_distance, ivec3 image,
                                const Visit& visit) const {
    const uint32_t first = first_slot(leaf, depth);
    uint32_t near = 0;
    for (uint32_t slot = first_slot(leaf + 1, depth); slot-- > first;) {
      const SearchPoint point = points[slot];
      const vec3 offset = point.position - place;
      near = 2 * near + (glm::dot(offset, offset) <= squared_distance ? 1 : 0);
    }
    for (; near != 0; near &= near - 1) {
      const uint32_t slot = first + lowest_bit(near);
      const SearchPoint point = points[slot];
      const vec3 offset = point.position - place;
      if (visit(Neighbour{slot, point.index, glm::dot(offset, offset), image, offset})) return true;
    }
    return false;
  }
};

/// Orders points in host memory as a k-d tree does, and fills in the boxes.
void split_at_medians(const NeighbourSearch& search);

}  // namespace corpuscle::neighbours
