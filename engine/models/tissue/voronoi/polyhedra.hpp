// Cells in three dimensions (Merkel and Manning 2018).
#pragma once

#include "tissue/voronoi/cell_pulls.hpp"

namespace corpuscle::tissue {

template <int Capacity>
using PolyhedronRoom = CuttingRoom<LabelledPolyhedron, Capacity>;

/// Sums, over the edges of a face, its area and the slope of its cell's energy against the
/// neighbour's point. When that moves by δ, a point x of the face moves out by (offset - x) · δ
/// over the offset's length.
class FaceSlope {
 public:
  /// `hub` is one of its corners. The cell must have been measured.
  CORPUSCLE_HD FaceSlope(CellPulls& pulls, const Bisector& side, vec3 hub)
      : pulls_(pulls),
        side_(side),
        hub_(hub),
        stress_(pulls.stress()),
        inverse_(inverse_root(glm::dot(side.offset, side.offset))),
        tension_(stress_.perimeter + pulls.tension(side)) {}

  /// It runs anticlockwise as seen from outside, and `next` is the face beyond it.
  CORPUSCLE_HD void add_edge(vec3 from, vec3 to, const Bisector& next) {
    const vec3 normal = inverse_ * side_.offset;
    const float corner = corner_slope(
        normal, tension_, next.offset * inverse_root(glm::dot(next.offset, next.offset)),
        stress_.perimeter + pulls_.tension(next));
    const float triangle = 0.5F * glm::dot(normal, glm::cross(from - hub_, to - hub_));
    area_ += triangle;
    slope_ +=
        stress_.area * triangle * (side_.offset - (hub_ + from + to) * (1.0F / 3)) +
        corner * square_root(glm::dot(to - from, to - from)) * (side_.offset - 0.5F * (from + to));
  }
  CORPUSCLE_HD void finish() { pulls_.add_side(side_, area_, inverse_ * slope_); }

 private:
  CellPulls& pulls_;
  Bisector side_;
  vec3 hub_;
  Stress stress_;
  float inverse_;
  float tension_;
  float area_ = 0;
  vec3 slope_{0};
};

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

    cell.for_each_face([&](int face) {
      FaceSlope slope(pulls, room.bisectors[cell.label_of(face)], cell.corner(face / 4));
      cell.for_each_half_edge(face, [&](vec3 from, vec3 to, int edge) {
        slope.add_edge(from, to, room.bisectors[cell.label_of(cell.twin(edge))]);
      });
      slope.finish();
    });
    pulls.finish();
    return true;
  }
};

}  // namespace corpuscle::tissue
