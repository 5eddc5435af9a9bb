// Cuts a Voronoi cell out of a square or a cube, by ever farther neighbours, until none is left
// that could reach it.
#pragma once

#include "neighbours/convex_cell.hpp"
#include "tissue/voronoi/convex_polygon.hpp"
#include "tissue/voronoi/site_grid.hpp"

namespace corpuscle::tissue {

using LabelledPolyhedron = neighbours::Polyhedron<true>;

/// A neighbour, whose place among a cell's is the label of their side or face.
struct alignas(16) Bisector {
  vec3 offset;
  uint32_t slot;
};

template <class Shape, int Capacity>
struct CuttingRoom {
  static constexpr uint32_t most_bisectors =
      Capacity < Shape::cube_label ? Capacity : Shape::cube_label;

  using Room = Shape::template Room<Capacity>;

  Room shape;
  Bisector bisectors[most_bisectors];
};

struct CellCutter {
  SiteGrid grid;
  float spacing;
  /// No cell reaches farther from its point. It is infinite without free edges.
  float radius;

  /// Gives false if the room is too small.
  template <class Shape, int Capacity>
  CORPUSCLE_HD bool cut_out(uint32_t slot, Shape& shape, CuttingRoom<Shape, Capacity>& room) const {
    // A small start keeps more digits. It grows until the cell lies within it.
    const float widest = 1.5F * radius;
    for (float half_side = fminf(2 * spacing, widest);; half_side = fminf(4 * half_side, widest)) {
      shape.start_as_cube(half_side);
      // In a lattice, farther neighbours touch the cell's corners. Rounding must not make faces of
      // them.
      if (!cut_down(slot, shape, room, 4e-7F * half_side)) return false;
      if (half_side == widest || shape.squared_radius() < 0.99F * half_side * half_side)
        return true;
    }
  }

 private:
  template <class Shape, int Capacity>
  CORPUSCLE_HD bool cut_down(uint32_t slot, Shape& shape, CuttingRoom<Shape, Capacity>& room,
                             float slack) const {
    constexpr uint32_t most_sorted = 56;
    constexpr uint32_t places = 63;
    const SortedSite own = grid.sites[slot];
    float bound = HUGE_VALF;  // on the squared distance of any neighbour
    const auto cut_by = [&](uint32_t label) {
      const vec3 offset = room.bisectors[label].offset;
      const float squared = glm::dot(offset, offset);
      if (!shape.cut(offset, squared / 2, slack * square_root(squared), label)) return false;
      bound = 4 * shape.squared_radius();
      return true;
    };

    // The nearest cut first, so that few of the others do. A key is a squared distance whose lowest
    // bits give way to a label.
    uint32_t keys[most_sorted];
    uint32_t count = 0;
    float reach = fminf(2.05F * spacing, 2 * radius);
    grid.for_each_near(own.site, reach, [&](uint32_t other, vec3 offset) {
      const float squared = glm::dot(offset, offset);
      if (squared == 0 && other != slot)
        grid.fault->latch(TessellationFault::duplicate, own.rank, grid.sites[other].rank);
      if (squared == 0 || squared > reach * reach) return;
      if (count < most_sorted) room.bisectors[count] = {offset, other};
      ++count;
    });
    float covered = count <= most_sorted ? reach : 0;
    count = glm::min(count, most_sorted);
    for (uint32_t label = 0; label < count; ++label) {
      const vec3 offset = room.bisectors[label].offset;
      const uint32_t key = (bits_of_float(glm::dot(offset, offset)) & ~places) | label;
      uint32_t k = label;
      for (; k > 0 && keys[k - 1] > key; --k) keys[k] = keys[k - 1];
      keys[k] = key;
    }
    for (uint32_t k = 0; k < count && float_of_bits(keys[k] & ~places) < bound; ++k)
      cut_by(keys[k] & places);

    bound = 4 * shape.squared_radius();
    constexpr uint32_t most = CuttingRoom<Shape, Capacity>::most_bisectors;
    while (covered < fminf(square_root(bound), 2 * radius) && count < most) {
      reach = fminf(fminf(1.001F * square_root(bound), 2 * radius), 1.5F * reach);
      grid.for_each_near(own.site, reach, [&](uint32_t other, vec3 offset) {
        const float squared = glm::dot(offset, offset);
        if (squared <= covered * covered || squared > fminf(reach * reach, bound) || count == most)
          return;
        room.bisectors[count] = {offset, other};
        if (cut_by(count)) ++count;
      });
      covered = reach;
    }
    return count < most && !shape.has_overflowed();
  }
};

}  // namespace corpuscle::tissue
