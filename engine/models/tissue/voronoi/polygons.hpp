// Flat cells, each of which may end at a circle about its point (Teomy, Kessler and Levine 2018).
#pragma once

#include "tissue/voronoi/cell_pulls.hpp"

namespace corpuscle::tissue {

template <int Capacity>
using PolygonRoom = CuttingRoom<ConvexPolygon, Capacity>;

/// A side of a cut polygon. Places on it run anticlockwise from its foot.
struct PolygonSide {
  Bisector bisector;
  vec2 normal;
  float height;
  float first;
  float last;
  float half_chord;  ///< It lies within the circle up to this far from its foot.

  CORPUSCLE_HD PolygonSide(const ConvexPolygon& polygon, const Bisector* bisectors, int k,
                           float radius) {
    const ConvexPolygon::Corner start = polygon.corner(k);
    bisector = start.label < ConvexPolygon::cube_label
                   ? bisectors[start.label]
                   : Bisector{vec3(3 * radius * ConvexPolygon::square_normal(start.label), 0), 0};
    const vec2 offset = bisector.offset;
    const float inverse = inverse_root(glm::dot(offset, offset));
    normal = inverse * offset;
    height = 0.5F * glm::dot(offset, normal);
    first = cross(normal, start.point);
    last = cross(normal, polygon.corner(k < polygon.size() ? k + 1 : 1).point);
    half_chord = radius < HUGE_VALF ? square_root(fmaxf((radius - height) * (radius + height), 0))
                                    : HUGE_VALF;
  }

  CORPUSCLE_HD bool is_shared() const {
    return half_chord > 0 && first < half_chord && last > -half_chord;
  }
  /// The ends of the part that is shared.
  CORPUSCLE_HD vec2 ends() const { return {fmaxf(first, -half_chord), fminf(last, half_chord)}; }
  CORPUSCLE_HD vec2 at(float place) const {
    return height * normal + place * vec2(-normal.y, normal.x);
  }
  CORPUSCLE_HD float angle(float from, float to) const {
    return atan2f(to, height) - atan2f(from, height);
  }
};

struct MeasurePolygons {
  template <int Capacity>
  using Room = PolygonRoom<Capacity>;

  PullArrays all;

  template <int Capacity>
  CORPUSCLE_HD bool operator()(uint32_t slot, Room<Capacity>& room) const {
    if (peek(all.cutter.grid.fault->is_taken) != 0) return true;
    ConvexPolygon polygon(room.shape);
    if (!all.cutter.cut_out(slot, polygon, room)) return false;
    const float radius = all.cutter.radius;
    const auto side_at = [&](int k) { return PolygonSide(polygon, room.bisectors, k, radius); };
    CellPulls pulls(all, slot);
    CellReport& report = pulls.report;
    for (int k = 0; k < polygon.size(); ++k) measure(side_at(k), report);

    const Stress stress = pulls.stress();
    PolygonSide before = side_at(-1);
    PolygonSide side = side_at(0);
    for (int k = 0; k < polygon.size(); ++k) {
      const PolygonSide after = side_at(k + 1);
      if (side.is_shared()) {
        const vec2 ends = side.ends();
        const auto slope_at = [&](float place, bool is_free, const PolygonSide& next, float sign) {
          // As two cells part, the pull of a tension at their free edges grows without bound.
          constexpr float least_sine = 0.01F;
          const float tension = stress.perimeter + pulls.tension(side.bisector);
          const float corner = is_free
                                   ? corner_slope(side.normal, tension, side.at(place) / radius,
                                                  stress.perimeter + all.edge_tension, least_sine)
                                   : corner_slope(side.normal, tension, next.normal,
                                                  stress.perimeter + pulls.tension(next.bisector));
          return side_end_slope(side.normal, 0.5F / side.height, place, sign * stress.area, corner);
        };
        const vec2 slope = slope_at(ends.x, ends.x > side.first, before, -1) +
                           slope_at(ends.y, ends.y < side.last, after, 1);
        pulls.add_side(side.bisector, ends.y - ends.x, vec3(slope, 0));
        report.shape.add_bond(side.normal);
      }
      before = side;
      side = after;
    }
    report.shape.psi6 /= static_cast<float>(glm::max(report.shape.neighbours, 1U));
    report.load.edge_energy += all.edge_tension * report.load.free_length;
    pulls.finish();
    return true;
  }

 private:
  CORPUSCLE_HD void measure(const PolygonSide& side, CellReport& report) const {
    const vec2 ends = side.is_shared() ? side.ends() : vec2(side.first);
    Outline& outline = report.shape.outline;
    outline.perimeter += ends.y - ends.x;
    outline.area += 0.5F * side.height * (ends.y - ends.x);
    if (ends == vec2(side.first, side.last)) return;
    const float radius = all.cutter.radius;
    const float arc = radius * (side.angle(side.first, ends.x) + side.angle(ends.y, side.last));
    report.load.free_length += arc;
    outline.perimeter += arc;
    outline.area += 0.5F * radius * arc;
  }
};

/// The corners of each cell as it is drawn, with its arcs in short pieces.
struct TracePolygons {
  template <int Capacity>
  using Room = PolygonRoom<Capacity>;

  CellCutter cutter;
  /// By rank. Without `corners` it gets the counts of corners, and with them it must hold their
  /// running sums.
  uint32_t* ends;
  vec2* corners = nullptr;

  template <int Capacity>
  CORPUSCLE_HD bool operator()(uint32_t slot, Room<Capacity>& room) const {
    constexpr float widest_angle = 0.25F;
    ConvexPolygon polygon(room.shape);
    if (!cutter.cut_out(slot, polygon, room)) return false;
    const uint32_t rank = cutter.grid.sites[slot].rank;
    uint32_t next = corners == nullptr || rank == 0 ? 0 : ends[rank - 1];
    const auto add = [&](vec2 point) {
      if (corners != nullptr) corners[next] = point;
      ++next;
    };
    for (int k = 0; k < polygon.size(); ++k) {
      const PolygonSide side(polygon, room.bisectors, k, cutter.radius);
      const auto add_arc = [&](float from, float to) {
        if (from >= to) return;
        const float angle = side.angle(from, to);
        const int pieces = 1 + static_cast<int>(angle / widest_angle);
        for (int piece = 0; piece < pieces; ++piece) {
          const float turn =
              side.angle(0, from) + angle * static_cast<float>(piece) / static_cast<float>(pieces);
          add(cutter.radius *
              (cosf(turn) * side.normal + sinf(turn) * vec2(-side.normal.y, side.normal.x)));
        }
      };
      const vec2 shared = side.is_shared() ? side.ends() : vec2(side.first);
      add_arc(side.first, shared.x);
      if (side.is_shared()) add(side.at(shared.x));
      add_arc(shared.y, side.last);
    }
    if (corners == nullptr) ends[rank] = next;
    return true;
  }
};

}  // namespace corpuscle::tissue
