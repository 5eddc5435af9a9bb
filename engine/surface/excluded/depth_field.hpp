// The depth of a point within a union of balls: its exact distance to the outside. The accessible
// surface is where that is 0, and the excluded surface where it is the probe's radius.
//
// The nearest outside point is on the sphere in which the point lies deepest, if that is exposed
// there, and else on an arc. Lengths are in units of the grid's spacing.
#pragma once

#include "surface/excluded/boundary.hpp"
#include "surface/gaussians.hpp"

namespace corpuscle::surface {

struct DepthField {
  /// A grid edge that crosses the surface lies within this depth of it. The field holds the depth
  /// less the level, plus the band, from 0 to twice the band.
  static constexpr float band = 1;

  SurfaceGrid grid;
  float level;   ///< the depth of the surface
  float margin;  ///< by which the reach of a ball is greater than its radius
  BrickMembers balls;
  const Rgba* colours;
  Boundary boundary;  ///< unused if the level is 0
  BrickMembers arcs;  ///< each with a ball that holds all that it can affect
  /// By brick of the field, its place among the bricks of the arcs, or no_brick.
  const uint32_t* arc_bricks;

  CORPUSCLE_HD void fill_row(const BrickField& field, size_t row) const {
    const auto brick = static_cast<uint32_t>(row / brick_rows);
    const vec3 first =
        brick_corner(field.keys[brick]) + ivec3(0, row % brick_side, row / brick_side % brick_side);
    float depths[brick_side];
    uint32_t deepest[brick_side];
    find_deepest(brick, first, depths, deepest);
    uint32_t hidden = 0;
    CORPUSCLE_UNROLL
    for (int x = 0; x < brick_side; ++x) {
      if (is_hidden(deepest[x], first + vec3(x, 0, 0), depths[x])) hidden |= 1U << x;
    }
    float squares[brick_side];
    for (float& each : squares) each = (level + band) * (level + band);
    if (hidden != 0) find_nearest_arcs(brick, first, squares);
    uint32_t inside = 0;
    CORPUSCLE_UNROLL
    for (int x = 0; x < brick_side; ++x) {
      const float depth = (hidden >> x & 1) == 0
                              ? depths[x]
                              : glm::max(depths[x], square_root(glm::max(squares[x], 0.0F)));
      const bool is_cut = grid.is_cut && grid.is_cut_at(first + vec3(x, 0, 0));
      const float value = is_cut ? 0 : glm::clamp(depth - level + band, 0.0F, 2 * band);
      field.values[row * brick_side + x] = value;
      inside |= static_cast<uint32_t>(value > band) << x;
    }
    field.inside[row] = inside;
  }

  /// Its normal points to the probe that touches it. Colours blend over about a grid step.
  CORPUSCLE_HD Vertex vertex(const Contour& contour, uint32_t brick, const Edge& edge) const {
    const Crossing crossing = contour.crossing(brick, edge);
    const vec3 point = vec3(brick_corner(contour.field.keys[brick])) + crossing.point;
    float depth = -HUGE_VALF;
    uint32_t deepest = 0;
    float weights = 0;
    vec3 colour(0);
    vec3 outward(0);
    for (uint32_t m = balls.starts[brick]; m < balls.starts[brick + 1]; ++m) {
      constexpr float sharpness = 4;
      const Gaussian ball = balls.gaussians[balls.members[m]];
      const vec3 offset = point - ball.centre;
      const float distance = square_root(glm::dot(offset, offset));
      const float own = ball.reach - margin - distance;
      if (own < depth - 2 * band) continue;
      // The sums are kept relative to the deepest ball so far.
      const float lesser = power_of_two(-sharpness * glm::min(fabsf(own - depth), 25.0F));
      const float kept = own > depth ? lesser : 1;
      const float weight = own > depth ? 1 : lesser;
      weights = kept * weights + weight;
      colour = kept * colour + weight * unpack_colour(colours[balls.members[m]]);
      outward = kept * outward + weight * reciprocal(glm::max(distance, 1e-6F)) * offset;
      if (own > depth) deepest = balls.members[m];
      depth = glm::max(depth, own);
    }
    if (level > 0) {
      outward = is_hidden(deepest, point, depth) ? way_to_nearest_arc(brick, point)
                                                 : point - balls.gaussians[deepest].centre;
    }
    const float length = glm::length(outward);
    Vertex made{grid.anchor + point * grid.spacing,
                pack_normal(length > 1e-6F ? outward / length : crossing.outward),
                pack_colour(colour / weights)};
    if (grid.is_cut) grid.cap(made, point, crossing.outward);
    return made;
  }

 private:
  /// Whether a point within the band is deeper than it lies in its deepest ball.
  CORPUSCLE_HD bool is_hidden(uint32_t deepest, vec3 point, float depth) const {
    if (level == 0 || depth <= 0 || depth >= level + band) return false;
    const Gaussian ball = balls.gaussians[deepest];
    return !boundary.is_exposed(deepest, point - ball.centre, 1 - depth / (ball.reach - margin));
  }

  CORPUSCLE_HD void find_deepest(uint32_t brick, vec3 first, float (&depths)[brick_side],
                                 uint32_t (&deepest)[brick_side]) const {
    for (float& each : depths) each = -HUGE_VALF;
    for (uint32_t& each : deepest) each = 0;
    for (uint32_t m = balls.starts[brick]; m < balls.starts[brick + 1]; ++m) {
      const uint32_t member = balls.members[m];
      const Gaussian ball = balls.gaussians[member];
      const vec3 offset = first - ball.centre;
      const float across = offset.y * offset.y + offset.z * offset.z;
      if (across >= ball.reach * ball.reach) continue;
      const float radius = ball.reach - margin;
      CORPUSCLE_SIDE_BY_SIDE
      for (int x = 0; x < brick_side; ++x) {
        const float along = offset.x + static_cast<float>(x);
        const float depth = radius - square_root(across + along * along);
        deepest[x] = depth > depths[x] ? member : deepest[x];
        depths[x] = depth > depths[x] ? depth : depths[x];
      }
    }
  }

  CORPUSCLE_HD void find_nearest_arcs(uint32_t brick, vec3 first,
                                      float (&squares)[brick_side]) const {
    const uint32_t place = arc_bricks[brick];
    if (place == no_brick) return;
    for (uint32_t m = arcs.starts[place]; m < arcs.starts[place + 1]; ++m) {
      const Gaussian bound = arcs.gaussians[arcs.members[m]];
      const vec3 apart = first - bound.centre;
      if (apart.y * apart.y + apart.z * apart.z >= bound.reach * bound.reach) continue;
      const Arc arc = boundary.arcs[arcs.members[m]];
      const vec3 offset = first - arc.centre;
      CORPUSCLE_SIDE_BY_SIDE
      for (int x = 0; x < brick_side; ++x) {
        const float squared =
            arc.squared_distance({offset.x + static_cast<float>(x), offset.y, offset.z});
        squares[x] = squared < squares[x] ? squared : squares[x];
      }
    }
  }

  /// Ties are broken by the ways themselves, since the order of the arcs may differ from run to
  /// run.
  CORPUSCLE_HD vec3 way_to_nearest_arc(uint32_t brick, vec3 point) const {
    const uint32_t place = arc_bricks[brick];
    vec3 best(0);
    if (place == no_brick) return best;
    float least = HUGE_VALF;
    for (uint32_t m = arcs.starts[place]; m < arcs.starts[place + 1]; ++m) {
      const Gaussian bound = arcs.gaussians[arcs.members[m]];
      if (glm::dot(point - bound.centre, point - bound.centre) >= bound.reach * bound.reach)
        continue;
      const Arc arc = boundary.arcs[arcs.members[m]];
      const float squared = arc.squared_distance(point - arc.centre);
      if (squared > least) continue;
      const vec3 way = arc.way_from(point - arc.centre);
      const int axis = way.x != best.x ? 0 : way.y != best.y ? 1 : 2;
      if (squared < least || (axis == 0   ? way.x < best.x
                              : axis == 1 ? way.y < best.y
                                          : way.z < best.z))
        best = way;
      least = squared;
    }
    return best;
  }
};

}  // namespace corpuscle::surface
