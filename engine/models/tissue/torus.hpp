// Geometry in a periodic rectangle, always from one point to the nearest image of another.
// Decisions are exact, so that every cell sees the same tessellation.
#pragma once

#include <cfloat>

#include "compute/fast_math.hpp"
#include "data/rings.hpp"

namespace corpuscle::tissue {

struct Offset {
  int32_t x;
  int32_t y;
};

CORPUSCLE_HD inline Offset between(Spot from, Spot to) {
  return {static_cast<int32_t>(to.x - from.x), static_cast<int32_t>(to.y - from.y)};
}

CORPUSCLE_HD inline int64_t cross(Offset a, Offset b) {
  return int64_t{a.x} * b.y - int64_t{a.y} * b.x;
}

// A tissue's kernels are compiled without fusing, so that a formula rounds alike wherever it is
// inlined. These three fuse by hand.

CORPUSCLE_HD inline float cross(vec2 a, vec2 b) {
  return multiply_add(a.x, b.y, -(a.y * b.x));
}
CORPUSCLE_HD inline float inner(vec2 a, vec2 b) {
  return multiply_add(a.x, b.x, a.y * b.y);
}
/// s u + v
CORPUSCLE_HD inline vec2 scaled_plus(float s, vec2 u, vec2 v) {
  return {multiply_add(s, u.x, v.x), multiply_add(s, u.y, v.y)};
}

class Torus {
 public:
  Torus() = default;
  explicit Torus(dvec2 box)
      : part_(box * 0x1p-32),
        parts_(0x1p32 / box),
        half_(box / 2.0),
        weights_(box * box * (0x1p61 / glm::max(box.x * box.x, box.y * box.y))) {}

  CORPUSCLE_HD vec2 half() const { return {half_.x, half_.y}; }  // see Arm::x
  CORPUSCLE_HD vec2 to_parts(vec2 vector) const { return vector * parts_; }
  CORPUSCLE_HD vec2 vector(Offset offset) const { return vec2(offset.x, offset.y) * part_; }
  CORPUSCLE_HD float twice_area(Offset a, Offset b) const {
#ifdef __CUDA_ARCH__
    const int64_t parts = cross(a, b);
#else
    // Vector units convert no 64-bit integers. This loses only what a float would.
    const double parts = static_cast<double>(a.x) * b.y - static_cast<double>(a.y) * b.x;
#endif
    return static_cast<float>(parts) * part_.x * part_.y;
  }
  /// A point after a move of less than half of the box.
  CORPUSCLE_HD Spot moved(Spot spot, vec2 by) const {
    return {spot.x + static_cast<int32_t>(rintf(by.x * parts_.x)),
            spot.y + static_cast<int32_t>(rintf(by.y * parts_.y))};
  }

  /// Where r lies against the circle through 0, p and q, which run anticlockwise: 1 outside,
  /// -1 inside, and 0 if floats cannot tell.
  CORPUSCLE_HD static int rough_side(vec2 p, vec2 q, vec2 r) {
    const vec3 lifts(inner(p, p), inner(q, q), inner(r, r));
    const float side = multiply_add(lifts.z, cross(p, q),
                                    multiply_add(lifts.x, cross(q, r), lifts.y * cross(r, p)));
    // The terms' sizes add to at most a third of the square, and each is rounded under 25 times.
    const float sum = lifts.x + lifts.y + lifts.z;
    const float error = multiply_add(5e-7F * sum, sum, 1e6F * FLT_MIN);
    return side > error ? 1 : side < -error ? -1 : 0;
  }

  CORPUSCLE_HD bool is_in_circle(Offset p, Offset q, Offset r) const {
    const int side = rough_side(vector(p), vector(q), vector(r));
    return side != 0 ? side < 0 : is_exactly_in_circle(p, q, r);
  }

  /// 1, 0 or -1, as a is longer than b, as long, or shorter.
  CORPUSCLE_HD int compare_lengths(Offset a, Offset b) const {
    return weighted_sign(Wide{square(a.x) - square(b.x)}, Wide{square(a.y) - square(b.y)});
  }

 private:
  using Wide = __int128_t;

  CORPUSCLE_HD static int64_t square(int32_t value) { return int64_t{value} * value; }

  /// The exact sign of x Lx² + y Ly², where Lx and Ly are the box's sides. It needs 192 bits.
  CORPUSCLE_HD int weighted_sign(Wide x, Wide y) const {
    const Wide low =
        Wide{static_cast<uint64_t>(x)} * weights_.x + Wide{static_cast<uint64_t>(y)} * weights_.y;
    const Wide high = (x >> 64) * weights_.x + (y >> 64) * weights_.y + (low >> 64);
    return high < 0 ? -1 : high > 0 || static_cast<uint64_t>(low) != 0 ? 1 : 0;
  }

  /// Of four points on one circle, the rightmost, and then the highest, counts as lying outside the
  /// others' (Edelsbrunner and Mücke 1990). So all the squares of a lattice are split alike.
  CORPUSCLE_HD bool is_exactly_in_circle(Offset p, Offset q, Offset r) const {
    const Offset points[] = {p, q, r};
    const int64_t factors[] = {cross(q, r), cross(r, p), cross(p, q)};
    Wide x = 0;
    Wide y = 0;
    Offset last{0, 0};
    bool is_tie_inside = Wide{factors[0]} + factors[1] + factors[2] > 0;
    for (int i = 0; i < 3; ++i) {
      const Offset point = points[i];
      x += Wide{square(point.x)} * factors[i];
      y += Wide{square(point.y)} * factors[i];
      if (point.x < last.x || (point.x == last.x && point.y < last.y)) continue;
      last = point;
      is_tie_inside = factors[i] < 0;
    }
    const int side = weighted_sign(x, y);
    return side != 0 ? side < 0 : is_tie_inside;
  }

  vec2 part_{0};
  vec2 parts_{0};
  vec2 half_{0};
  glm::vec<2, int64_t> weights_{0};
};

/// From a cell's point to a neighbour's. The edge that they share lies on its bisector.
struct Arm {
  uint32_t cell;
  Offset offset;
  float x;  ///< plain numbers, which compilers keep in registers as they do not GLM's unions
  float y;
  float inverse_length;

  CORPUSCLE_HD Arm(const Torus& torus, uint32_t to, Offset by)
      : cell(to),
        offset(by),
        x(torus.vector(by).x),
        y(torus.vector(by).y),
        inverse_length(inverse_root(inner({x, y}, {x, y}))) {}

  CORPUSCLE_HD Spot end() const {
    return {static_cast<uint32_t>(offset.x), static_cast<uint32_t>(offset.y)};
  }
  CORPUSCLE_HD vec2 vector() const { return {x, y}; }

  /// How far anticlockwise a point of that edge lies from the arm.
  CORPUSCLE_HD float along(vec2 point) const { return cross(vector(), point) * inverse_length; }
};

/// The corner of a cell between two arms, which is the centre of a circle through three points.
struct Corner {
  const Arm& p;
  const Arm& q;
  vec2 chord;        ///< from the end of p to the end of q
  float twice_area;  ///< of their triangle
  vec2 point;

  CORPUSCLE_HD Corner(const Torus& torus, const Arm& first, const Arm& second)
      : p(first),
        q(second),
        chord(torus.vector(between(p.end(), q.end()))),
        twice_area(torus.twice_area(p.offset, q.offset)) {
    // From the shorter arm and the chord, nothing cancels, however near two of the points are.
    const float of_p = p.inverse_length > q.inverse_length ? 1 : 0;
    const vec2 base = scaled_plus(of_p, p.vector(), (1 - of_p) * q.vector());
    const vec2 turned =
        scaled_plus(inner(base, base), chord, -inner(p.vector() + q.vector(), chord) * base);
    point = vec2(turned.y, -turned.x) * (0.5F * reciprocal(twice_area));
  }

  /// 1 if it passes from below the x axis to above, which a ring must do once.
  CORPUSCLE_HD uint32_t turns() const {
    return static_cast<uint32_t>(p.offset.y & ~q.offset.y) >> 31;
  }

  /// Whether its circle lies within so far of the cell's point along each axis.
  CORPUSCLE_HD bool lies_within(const Torus& torus, vec2 reach) const {
    const vec2 room = 0.9999F * reach - glm::abs(point);
    const float least = room.x < room.y ? room.x : room.y;
    const vec2 chord_room = 0.9999F * torus.half() - glm::abs(q.vector() - p.vector());
    return glm::min(glm::min(least, least * least - inner(point, point)),
                    glm::min(chord_room.x, chord_room.y)) > 0;
  }
};

/// A tessellation in a back end's memory.
struct RingView {
  Torus torus;
  const Spot* spots;
  Ring* rings;
  uint32_t* neighbours;

  CORPUSCLE_HD Arm arm(Spot from, uint32_t to) const {
    return {torus, to, between(from, spots[to])};
  }

  /// Calls `visit` with each corner, and with what `fetch` gives for its two neighbours. Those are
  /// asked for a corner early, so that a GPU's thread does not wait for them.
  template <class Fetch, class Visit>
  CORPUSCLE_HD void for_each_corner(uint32_t cell, Fetch fetch, Visit visit) const {
    const Ring ring = rings[cell];
    const Spot own = spots[cell];
    const uint32_t* list = neighbours + ring.first;
    const uint32_t last = list[ring.count - 1];
    uint32_t coming = list[0];
    uint32_t after_that = list[1];
    Spot coming_spot = spots[coming];
    auto at_coming = fetch(coming);
    auto at_before = fetch(last);
    Arm before = arm(own, last);
    for (uint32_t k = 0; k < ring.count; ++k) {
      const Arm next(torus, coming, between(own, coming_spot));
      const auto at_next = at_coming;
      coming = after_that;
      coming_spot = spots[coming];
      at_coming = fetch(coming);
      if (k + 2 < ring.count) after_that = list[k + 2];
      visit(Corner(torus, before, next), at_before, at_next);
      before = next;
      at_before = at_next;
    }
  }

  template <class Visit>
  CORPUSCLE_HD void for_each_corner(uint32_t cell, Visit visit) const {
    for_each_corner(
        cell, [](uint32_t) { return 0; }, [&](const Corner& corner, int, int) { visit(corner); });
  }
};

/// A view that must only be read, although its pointers are not const.
inline RingView view_of(const Rings& rings, Device& device) {
  return {Torus(rings.box), rings.spots.on(device).data(),
          const_cast<Ring*>(rings.rings.on(device).data()),
          const_cast<uint32_t*>(rings.neighbours.on(device).data())};
}

/// Sums over a cell's corners.
struct Outline {
  float area = 0;
  float perimeter = 0;

  CORPUSCLE_HD void add(const Corner& corner) {
    area += 0.25F * cross(corner.point, corner.chord);
    perimeter += corner.p.along(corner.point) - corner.q.along(corner.point);
  }
};

/// What a shape index is a multiple of: the root of an area, or a volume to the power of 2/3.
CORPUSCLE_HD inline float perimeter_scale(float area, bool is_flat) {
  return is_flat ? sqrtf(area) : cbrtf(area) * cbrtf(area);
}

/// The measures of a cell's polygon.
struct CellShape {
  Outline outline;
  vec2 psi6{0};  ///< the mean of exp(6iθ) over its arms
  uint32_t neighbours = 0;

  /// `walk(visit)` must call `visit` with each corner of the cell.
  template <class Walk>
  CORPUSCLE_HD CellShape(const Ring& ring, Walk walk) : neighbours(ring.count) {
    walk([&](const Corner& corner) {
      outline.add(corner);
      add_bond(corner.p.vector() * corner.p.inverse_length);
    });
    psi6 /= static_cast<float>(neighbours);
  }
  CORPUSCLE_HD CellShape(const RingView& view, uint32_t cell)
      : CellShape(view.rings[cell], [&](auto visit) { view.for_each_corner(cell, visit); }) {}
  CellShape() = default;

  /// Adds to the sum for ψ6 a direction of length 1.
  CORPUSCLE_HD void add_bond(vec2 once) {
    const vec2 thrice = once * (4.0F * once * once - 3.0F) * vec2(1, -1);
    psi6 += vec2(thrice.x * thrice.x - thrice.y * thrice.y, 2 * thrice.x * thrice.y);
  }
  CORPUSCLE_HD float shape_index(bool is_flat = true) const {
    return outline.perimeter / perimeter_scale(fabsf(outline.area), is_flat);
  }
};

}  // namespace corpuscle::tissue
