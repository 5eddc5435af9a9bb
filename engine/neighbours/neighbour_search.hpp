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

#include "data/cell.hpp"

namespace corpuscle::neighbours {

struct SearchPoint {
  vec3 position;
  uint32_t index;  ///< of the particle that it is
};

struct BoundingBox {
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
    if (count == 0) return false;
    if (any_in_image(place, squared_distance, ivec3(0), visit)) return true;
    if (!is_periodic) return false;
    constexpr float rounding = 1e-4F;
    const vec3 fractions = glm::mat3(to_fractions) * (place - vec3(corner));
    const vec3 reach = glm::min(fminf(sqrtf(squared_distance), 1e30F) * cells_per_length +
                                    rounding * glm::sign(cells_per_length),
                                most_cells);
    const ivec3 low = glm::floor(fractions - reach);
    const ivec3 high = glm::floor(fractions + reach);
    for (ivec3 image = low; image.z <= high.z; ++image.z) {
      for (image.y = low.y; image.y <= high.y; ++image.y) {
        for (image.x = low.x; image.x <= high.x; ++image.x) {
          if (image != ivec3(0) &&
              any_in_image(place - glm::mat3(edges) * vec3(image), squared_distance, image, visit))
            return true;
        }
      }
    }
    return false;
  }

  SearchPoint* points = nullptr;
  BoundingBox* boxes = nullptr;  ///< by node
  uint32_t count;
  int depth = 0;  ///< the level of the leaves
  bool is_periodic = false;
  glm::dmat3 edges{0};
  glm::dmat3 to_fractions{0};  ///< with a row of zeros for an open axis
  dvec3 corner{0};
  vec3 cells_per_length{0};  ///< one over the cell's widths, or 0 along an open axis

 private:
  template <class Visit>
  CORPUSCLE_HD bool any_in_image(vec3 place, float squared_distance, ivec3 image,
                                 Visit& visit) const {
    const uint32_t first_leaf = 1U << depth;
    for (uint32_t node = 1;;) {
      const vec3 gap = glm::max(glm::max(boxes[node].low - place, place - boxes[node].high), 0.0F);
      const bool is_near = glm::dot(gap, gap) <= squared_distance;
      if (is_near && node < first_leaf) {
        node *= 2;
        continue;
      }
      const uint32_t end = is_near ? first_slot(node + 1, depth) : 0;
      for (uint32_t slot = is_near ? first_slot(node, depth) : 0; slot < end; ++slot) {
        const SearchPoint point = points[slot];
        const float squared = glm::dot(point.position - place, point.position - place);
        if (squared <= squared_distance && visit(Neighbour{slot, point.index, squared, image}))
          return true;
      }
      while (node % 2 == 1) node /= 2;  // up from right children, and then on to the right
      if (node++ == 0) return false;
    }
  }
};

/// Orders points in host memory as a k-d tree does, and fills in the boxes.
void split_at_medians(const NeighbourSearch& search);

}  // namespace corpuscle::neighbours
