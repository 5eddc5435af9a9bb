// Cells in three dimensions (Merkel and Manning 2018).
#pragma once

#include "tissue/voronoi/cell_pulls.hpp"

namespace corpuscle::tissue {

template <int Capacity>
using PolyhedronRoom = CuttingRoom<LabelledPolyhedron, Capacity>;

struct MeasurePolyhedra {
  template <int Capacity>
  using Room = PolyhedronRoom<Capacity>;

  PullArrays all;

  template <int Capacity>
  CORPUSCLE_HD bool operator()(uint32_t slot, Room<Capacity>& room) const {
    if (peek(all.cutter.grid.fault->is_taken) != 0) return true;
    LabelledPolyhedron cell(room.shape);
    if (!all.cutter.cut_out(slot, cell, room)) return false;
    CellPulls pulls(all, slot);
    Outline& outline = pulls.report.shape.outline;
    // Each half-edge spans a triangle with the foot of its face.
    for (int c = 0; c < cell.size(); ++c) {
      const vec3 from = cell.corner(c);
      for (int edge = 4 * c; edge < 4 * c + 3; ++edge) {
        const vec3 offset = room.bisectors[cell.label_of(edge)].offset;
        const float product =
            glm::dot(offset, glm::cross(from, cell.corner(cell.twin(edge) / 4) - from));
        outline.area += product * (1.0F / 12);
        outline.perimeter += 0.5F * product * inverse_root(glm::dot(offset, offset));
      }
    }

    // When a neighbour's point moves by δ, a point x of their face moves out by (offset - x) · δ
    // over the offset's length.
    const Stress stress = pulls.stress();
    cell.for_each_face([&](int face) {
      const Bisector side = room.bisectors[cell.label_of(face)];
      const float inverse = inverse_root(glm::dot(side.offset, side.offset));
      const vec3 normal = inverse * side.offset;
      const float tension = stress.perimeter + pulls.tension(side);
      const vec3 hub = cell.corner(face / 4);
      float area = 0;
      vec3 slope(0);
      cell.for_each_half_edge(face, [&](vec3 from, vec3 to, int edge) {
        const Bisector next = room.bisectors[cell.label_of(cell.twin(edge))];
        const float corner = corner_slope(
            normal, tension, next.offset * inverse_root(glm::dot(next.offset, next.offset)),
            stress.perimeter + pulls.tension(next));
        const float triangle = 0.5F * glm::dot(normal, glm::cross(from - hub, to - hub));
        area += triangle;
        slope += stress.area * triangle * (side.offset - (hub + from + to) * (1.0F / 3)) +
                 corner * square_root(glm::dot(to - from, to - from)) *
                     (side.offset - 0.5F * (from + to));
      });
      pulls.add_side(side, area, inverse * slope);
    });
    pulls.finish();
    return true;
  }
};

}  // namespace corpuscle::tissue
