// The boundary of a union of balls, which for atoms grown by a probe is the accessible surface.
//
// A sphere is exposed where it lies within its ball's power cell (Edelsbrunner 1995). So a few
// planes tell whether a point of it is exposed, and its patches end in arcs on those planes.
#pragma once

#include <numbers>

#include "compute/atomics.hpp"
#include "neighbours/convex_cell.hpp"
#include "neighbours/neighbour_search.hpp"

namespace corpuscle::surface {

/// The points centre + radius (middle cos t + across sin t), for |t| up to half of its angle.
struct alignas(16) Arc {
  vec3 centre;
  float radius;
  vec3 middle;
  float cosine;  ///< of half of its angle, as is the sine
  vec3 across;
  float sine;

  /// `offset` is measured from the centre.
  CORPUSCLE_HD float squared_distance(vec3 offset) const {
    const float a = glm::dot(offset, middle);
    const float b = fabsf(glm::dot(offset, across));
    const float outward = square_root(a * a + b * b);
    const float toward = a >= outward * cosine ? outward : a * cosine + b * sine;
    return glm::dot(offset, offset) + radius * (radius - 2 * toward);
  }
  /// The way from a point at `offset` to the nearest point of the arc.
  CORPUSCLE_HD vec3 way_from(vec3 offset) const {
    vec2 turn(glm::dot(offset, middle), glm::dot(offset, across));
    const float outward = glm::length(turn);
    turn = turn.x > outward * cosine ? turn / outward : vec2(cosine, copysignf(sine, turn.y));
    return radius * (turn.x * middle + turn.y * across) - offset;
  }
};

/// Keeps the points x, measured from a ball's centre, with normal · x <= level.
struct alignas(16) PowerPlane {
  vec3 normal;
  float level;
};

struct alignas(8) PlaneRange {
  static constexpr uint32_t buried = UINT32_MAX;

  uint32_t first;  ///< or `buried`, for a ball with no exposed point
  uint32_t count;
};

struct BoundaryCounts {
  uint32_t planes;
  uint32_t arcs;
};

/// Planes and arcs lie in no fixed order.
struct Boundary {
  PlaneRange* ranges;  ///< by ball
  PowerPlane* planes;
  Arc* arcs;

  /// Whether a ball's sphere is exposed in the direction of `offset`, which is `scale` radii long.
  CORPUSCLE_HD bool is_exposed(uint32_t ball, vec3 offset, float scale) const {
    const PlaneRange range = ranges[ball];
    if (range.first == PlaneRange::buried) return false;
    for (uint32_t k = 0; k < range.count; ++k) {
      const PowerPlane plane = planes[range.first + k];
      if (glm::dot(plane.normal, offset) > scale * plane.level) return false;
    }
    return true;
  }
};

/// The job of a CellLoop, over the slots of a search. It counts all that it finds, and stores what
/// there is room for.
struct FindBoundary {
  template <int Capacity>
  struct Room {
    static constexpr int most_planes = Capacity / 2;
    static constexpr int most_waiting = 128;

    neighbours::ConvexCell::Room<Capacity> cell;
    uint32_t others[most_planes];  ///< the slot of the ball beyond each plane
    vec2 covered[most_planes];     ///< the angles from and to which each plane covers a circle
    uint32_t waiting[most_waiting];
  };

  neighbours::NeighbourSearch search;
  const float* radii;  ///< by slot; 0 for a ball that takes no part
  float largest_radius;
  Boundary boundary;
  BoundaryCounts capacity;
  BoundaryCounts* counts;

  template <int Capacity>
  CORPUSCLE_HD bool operator()(uint32_t slot, Room<Capacity>& room) const {
    PlaneRange& range = boundary.ranges[search.points[slot].index];
    range = {PlaneRange::buried, 0};
    if (radii[slot] == 0) return true;
    PowerCell<Capacity> own{*this, slot, room};
    own.cut_out();
    if (own.has_overflowed()) return false;
    if (own.cell.squared_radius() <= own.radius * own.radius) return true;
    own.drop_spare_planes();
    const uint32_t first = add_atomically(counts->planes, own.count);
    range = {first, static_cast<uint32_t>(own.count)};
    for (int k = 0; k < own.count && first + k < capacity.planes; ++k)
      boundary.planes[first + k] = own.plane_toward(room.others[k]);
    // Of the two balls that share an arc, the earlier stores it. A face that lies within the ball
    // has none.
    int circles = 0;
    for (int k = 0; k < own.count; ++k) {
      const uint32_t other = room.others[k];
      if (other < slot) continue;
      room.others[k] = room.others[circles];
      room.others[circles++] = other;
    }
    circles = own.keep_touching(room.others, circles, -own.tolerance(), own.radius * own.radius);
    for (int k = 0; k < circles; ++k) own.store_arcs(k);
    return true;
  }

 private:
  template <int Capacity>
  struct PowerCell {
    static constexpr float pi = std::numbers::pi_v<float>;

    const FindBoundary& job;
    uint32_t slot;
    Room<Capacity>& room;
    neighbours::ConvexCell cell{room.cell};
    vec3 centre = job.search.points[slot].position;
    float radius = job.radii[slot];
    int count = 0;  ///< of planes
    bool has_too_many_planes = false;

    CORPUSCLE_HD bool has_overflowed() const {
      return has_too_many_planes || cell.has_overflowed();
    }

    /// Neighbours wait in a list, so that a GPU's threads cut together. The nearer cut first, which
    /// leaves little for the rest to do.
    CORPUSCLE_HD void cut_out() {
      constexpr int most = Room<Capacity>::most_waiting;
      cell.start_as_cube(1.01F * radius);
      int near = 0;
      int far = 0;
      const auto cut_by_waiting = [&] {
        cut_by_all(room.waiting, near);
        if (cell.squared_radius() <= radius * radius) cell.clear();
        uint32_t* rest = room.waiting + most - far;
        cut_by_all(rest, keep_touching(rest, cell.size() > 0 ? far : 0, 0, 0));
        near = far = 0;
      };
      const float reach = radius + job.largest_radius;
      job.search.for_each_near(
          centre, reach * reach, UINT32_MAX, [&](const neighbours::Neighbour& each) {
            const float other = job.radii[each.slot];
            const float squared = each.squared_distance;
            if (each.slot == slot || other == 0 || squared >= (radius + other) * (radius + other))
              return;
            if (squared <= (radius - other) * (radius - other)) {
              if (other > radius) cell.clear();
              return;
            }
            const bool is_near = squared + radius * radius - other * other < 1.3F * radius * radius;
            room.waiting[is_near ? near++ : most - ++far] = each.slot;
            if (near + far == most) cut_by_waiting();
          });
      cut_by_waiting();
    }

    CORPUSCLE_HD PowerPlane plane_toward(uint32_t other) const {
      const vec3 offset = job.search.points[other].position - centre;
      const float squared = glm::dot(offset, offset);
      const float inverse = inverse_root(squared);
      return {
          offset * inverse,
          0.5F * inverse * (squared + (radius - job.radii[other]) * (radius + job.radii[other]))};
    }

    /// Puts first the balls whose planes have a corner more than `margin` beyond them, and gives
    /// their number. Corners count only from a squared distance on. Each is read once for several
    /// planes.
    CORPUSCLE_HD int keep_touching(uint32_t* others, int size, float margin, float from) const {
      constexpr int batch = 8;
      int kept = 0;
      for (int first = 0; first < size; first += batch) {
        PowerPlane planes[batch];
        float farthest[batch];
        CORPUSCLE_UNROLL
        for (int k = 0; k < batch; ++k) {
          planes[k] = plane_toward(others[glm::min(first + k, size - 1)]);
          farthest[k] = -HUGE_VALF;
        }
        for (int c = 0; c < cell.size(); ++c) {
          const vec3 corner = cell.corner(c);
          if (glm::dot(corner, corner) < from) continue;
          CORPUSCLE_UNROLL
          for (int k = 0; k < batch; ++k)
            farthest[k] = glm::max(farthest[k], glm::dot(planes[k].normal, corner));
        }
        CORPUSCLE_UNROLL
        for (int k = 0; k < batch; ++k) {
          if (first + k >= size || farthest[k] - planes[k].level <= margin) continue;
          const uint32_t other = others[first + k];
          others[first + k] = others[kept];
          others[kept++] = other;
        }
      }
      return kept;
    }

    CORPUSCLE_HD void cut_by_all(const uint32_t* others, int size) {
      for (int k = 0; k < size && cell.size() > 0; ++k) {
        const PowerPlane plane = plane_toward(others[k]);
        if (!cell.cut(plane.normal, plane.level, 1e-6F * radius)) continue;
        if (count == Room<Capacity>::most_planes) drop_spare_planes();
        if (count == Room<Capacity>::most_planes) {
          has_too_many_planes = true;
          return cell.clear();
        }
        room.others[count++] = others[k];
      }
    }

    /// Within which a corner lies on a plane.
    CORPUSCLE_HD float tolerance() const { return 1e-4F * radius; }
    CORPUSCLE_HD void drop_spare_planes() {
      count = keep_touching(room.others, count, -tolerance(), 0);
    }

    CORPUSCLE_HD static float wrapped(float angle) {
      return angle < 0 ? angle + 2 * pi : angle >= 2 * pi ? angle - 2 * pi : angle;
    }

    /// What the other planes leave of the circle on one.
    CORPUSCLE_HD void store_arcs(int on) {
      constexpr float nearly_one = 1 - 1e-6F;
      const PowerPlane plane = plane_toward(room.others[on]);
      const float size = square_root(glm::max(radius * radius - plane.level * plane.level, 0.0F));
      const vec3 x = glm::normalize(
          glm::cross(plane.normal, fabsf(plane.normal.x) < 0.6F ? vec3(1, 0, 0) : vec3(0, 1, 0)));
      const vec3 y = glm::cross(plane.normal, x);
      int covers = 0;
      for (int k = 0; k < count; ++k) {
        if (k == on) continue;
        const PowerPlane other = plane_toward(room.others[k]);
        const vec2 slope(glm::dot(other.normal, x), glm::dot(other.normal, y));
        const float rise = size * glm::length(slope);
        const float gap = other.level - plane.level * glm::dot(other.normal, plane.normal);
        if (gap >= nearly_one * rise) continue;
        if (gap <= -nearly_one * rise) return;
        const float middle = atan2f(slope.y, slope.x);
        const float half = acosf(gap / rise);
        room.covered[covers++] = {wrapped(middle - half), wrapped(middle + half)};
      }
      const auto store = [&](float from, float angle) {
        const uint32_t place = add_atomically(job.counts->arcs, 1);
        if (place >= job.capacity.arcs) return;
        const vec3 middle = cosf(from + angle / 2) * x + sinf(from + angle / 2) * y;
        job.boundary.arcs[place] = {
            centre + plane.level * plane.normal, size,           middle, cosf(angle / 2),
            glm::cross(plane.normal, middle),    sinf(angle / 2)};
      };
      if (covers == 0) store(0, 2 * pi);
      for (int k = 0; k < covers; ++k) {
        const float from = room.covered[k].y;
        float angle = 2 * pi;
        for (int other = 0; other < covers && angle >= 0; ++other) {
          const vec2 cover = room.covered[other];
          const bool is_covered = cover.x < cover.y ? cover.x < from && from < cover.y
                                                    : cover.x < from || from < cover.y;
          angle = is_covered ? -1 : glm::min(angle, cover.x - from + (cover.x < from ? 2 * pi : 0));
        }
        if (angle >= 0) store(from, angle);
      }
    }
  };
};

}  // namespace corpuscle::surface
