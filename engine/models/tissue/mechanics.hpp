// The energy of Bi, Yang, Marchetti and Manning (2016), with tensions, and its exact gradient.
#pragma once

#include "tissue/torus.hpp"

namespace corpuscle::tissue {

/// A cell's targets, speed and type, after the parameters have been applied to its own values.
struct alignas(16) CellTraits {
  float area0;
  float perimeter0;
  float v0;
  uint16_t type;
  uint16_t is_fixed;
};

/// The derivatives of a cell's energy with respect to its area and its perimeter.
struct alignas(8) Stress {
  float area;
  float perimeter;
};

/// The derivatives of a cell's energy with respect to each component of strain. They are its stress
/// times its area.
struct Virial {
  vec3 normal{0};
  vec3 shear{0};  ///< xy, xz and yz

  /// `slope` is the gradient of the energy with respect to the far end of `arm`.
  CORPUSCLE_HD void add(vec3 arm, vec3 slope) {
    normal += arm * slope;
    shear += vec3(slope.x * arm.y, slope.x * arm.z, slope.y * arm.z);
  }
};

/// The slope of a convex cell's energy against the outward move of one side, for each length of
/// the corner where it meets another. The normals have a length of 1. No sine of the angle
/// between them counts as less than `least_sine`.
template <class Vector>
CORPUSCLE_HD inline float corner_slope(Vector normal, float tension, Vector other_normal,
                                       float other_tension, float least_sine = 1e-9F) {
  const float apart = glm::dot(normal - other_normal, normal - other_normal);
  const float together = glm::dot(normal + other_normal, normal + other_normal);
  return (tension * apart + 2 * (other_tension - tension)) *
         inverse_root(fmaxf(apart * together, 4 * least_sine * least_sine));
}

/// What one end of a polygon's side adds to the slope of its energy against the neighbour's point.
/// The end lies so far anticlockwise `along` the side. `area_slope` is negated at the first end.
CORPUSCLE_HD inline vec2 side_end_slope(vec2 normal, float inverse_distance, float along,
                                        float area_slope, float corner) {
  const vec2 tangent(-normal.y, normal.x);
  return 0.5F * (area_slope * along + corner) * normal -
         along * inverse_distance * (0.5F * area_slope * along + corner) * tangent;
}

/// What one corner adds to the force on its cell. The tensions are those of the edges that cross p,
/// q and the chord.
CORPUSCLE_HD inline vec2 corner_force(const Corner& corner, Stress own, Stress at_p, Stress at_q,
                                      vec3 tensions) {
  const Arm& p = corner.p;
  const Arm& q = corner.q;
  // The area that an edge sweeps is a difference between two such terms, one at each end.
  const auto add_swept = [&](const Arm& arm, float slope, vec2 sum) {
    return scaled_plus(slope * 0.5F * arm.along(corner.point) * arm.inverse_length,
                       scaled_plus(0.5F, arm.vector(), corner.point), sum);
  };
  // Three edges pull at the corner, which slides along the one between the two neighbours.
  const float squared = inner(corner.chord, corner.chord);
  float pull = (at_p.perimeter + at_q.perimeter + tensions.z) * squared * inverse_root(squared);
  pull = multiply_add(own.perimeter + at_p.perimeter + tensions.x,
                      inner(p.vector(), corner.chord) * p.inverse_length, pull);
  pull = multiply_add(own.perimeter + at_q.perimeter + tensions.y,
                      -inner(q.vector(), corner.chord) * q.inverse_length, pull);
  return add_swept(
      q, own.area - at_q.area,
      add_swept(p, at_p.area - own.area, corner.point * (pull * reciprocal(corner.twice_area))));
}

struct Mechanics {
  float ka;
  float kp;
  uint32_t types;
  const float* tensions;  ///< for each pair of types, or null if all are 0
  const CellTraits* traits;
  Stress* stresses;

  CORPUSCLE_HD float tension(uint32_t a, uint32_t b) const {
    return tensions == nullptr ? 0 : tensions[traits[a].type * types + traits[b].type];
  }

  CORPUSCLE_HD Stress stress(const CellTraits& own, const Outline& outline) const {
    return {2 * ka * (outline.area - own.area0), 2 * kp * (outline.perimeter - own.perimeter0)};
  }
  CORPUSCLE_HD void set_stress(uint32_t cell, const Outline& outline) const {
    stresses[cell] = stress(traits[cell], outline);
  }

  CORPUSCLE_HD void measure(const RingView& view, uint32_t cell) const {
    Outline outline;
    view.for_each_corner(cell, [&](const Corner& corner) { outline.add(corner); });
    set_stress(cell, outline);
  }

  /// Moving a point moves only its own cell's corners, so its ring and their stresses suffice. It
  /// also calls `visit` with each corner.
  template <class Visit>
  CORPUSCLE_HD vec2 force(const RingView& view, uint32_t cell, Visit visit) const {
    const Stress own = stresses[cell];
    vec2 sum(0);
    view.for_each_corner(
        cell, [&](uint32_t other) { return stresses[other]; },
        [&](const Corner& corner, Stress at_p, Stress at_q) {
          const uint32_t p = corner.p.cell;
          const uint32_t q = corner.q.cell;
          vec3 across(0);
          if (tensions != nullptr) across = {tension(cell, p), tension(cell, q), tension(p, q)};
          sum += corner_force(corner, own, at_p, at_q, across);
          visit(corner);
        });
    return sum;
  }
};

}  // namespace corpuscle::tissue
