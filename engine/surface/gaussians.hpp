// The Gaussians of QuickSurf, in units of the grid's spacing.
//
// A Gaussian is cut off by a cube and not by a sphere. It then stays a product of one factor for
// each axis, and the density at a point does not depend on how space is divided into bricks.
#pragma once

#include <cmath>

#include "compute/fast_math.hpp"
#include "data/mesh.hpp"
#include "data/particle_view.hpp"
#include "surface/bricks.hpp"
#include "surface/marching_cubes.hpp"

namespace corpuscle::surface {

/// A product that is not fused with a later sum, so that every kernel rounds a reach alike.
CORPUSCLE_HD inline float rounded_product(float a, float b) {
#ifdef __CUDA_ARCH__
  return __fmul_rn(a, b);
#else
  return a * b;
#endif
}

/// A box of bricks, both ends included.
struct BrickRange {
  ivec3 first;
  ivec3 last;

  CORPUSCLE_HD ivec3 extent() const { return last - first + 1; }
  CORPUSCLE_HD uint64_t count() const {
    const glm::vec<3, uint64_t> sides(glm::max(extent(), 0));
    return sides.x * sides.y * sides.z;
  }
};

struct alignas(16) Gaussian {
  vec3 centre;
  float reach;  ///< half the side of the cube beyond which it is 0

  CORPUSCLE_HD bool fits_the_grid() const {
    const vec3 far = glm::abs(centre) + reach;
    return far.x < grid_limit && far.y < grid_limit && far.z < grid_limit;
  }

  CORPUSCLE_HD ivec3 lowest_point() const { return glm::ceil(centre - reach); }
  CORPUSCLE_HD ivec3 highest_point() const { return glm::floor(centre + reach); }
};

/// The layers of bricks along z whose part of the mesh is built. Its triangles use the next layer's
/// vertices, whose numbers depend on the layer after that, so two more are sampled.
struct Slab {
  int first = -brick_key_bias;
  int end = brick_key_bias - 1;

  CORPUSCLE_HD BrickKey end_key() const {
    return brick_key({-brick_key_bias, -brick_key_bias, end});
  }
};

/// The grid has a point at every multiple of the spacing in the world, wherever the particles are.
struct SurfaceGrid {
  vec3 anchor;  ///< grid point 0, measured from the particles' origin
  float spacing;
  float points_per_length;
  float reach_per_radius;
  float exponent_at_reach;  ///< log2 of a Gaussian's value where it is cut off
  float isovalue;
  /// Whether the density ends at the faces of a cell, and the way from a grid point to its
  /// fractions of that cell.
  bool is_cut = false;
  vec3 fraction_steps[3]{};
  vec3 first_fractions{0};
  Slab slab;

  CORPUSCLE_HD vec3 fractions(vec3 point) const {
    return first_fractions + vec3(glm::dot(fraction_steps[0], point),
                                  glm::dot(fraction_steps[1], point),
                                  glm::dot(fraction_steps[2], point));
  }
  CORPUSCLE_HD bool is_cut_at(vec3 point) const {
    const vec3 beyond = glm::abs(fractions(point) - 0.5F);
    return beyond.x > 0.5F || beyond.y > 0.5F || beyond.z > 0.5F;
  }

  /// Lays a vertex on the cell's face, if its edge leads through one.
  CORPUSCLE_HD void cap(Vertex& vertex, vec3 point, vec3 outward) const {
    const vec3 inner = glm::round(point - 0.5F * outward);
    const vec3 from = fractions(inner);
    const vec3 to = fractions(inner + outward);
    float nearest = 2;
    for (int axis = 0; axis < 3; ++axis) {
      const float side = to[axis] > 0.5F ? 1 : -1;
      const float way = (0.5F + 0.5F * side - from[axis]) / (to[axis] - from[axis]);
      if (fabsf(to[axis] - 0.5F) <= 0.5F || !(way < nearest)) continue;
      nearest = way;
      vertex.position = anchor + (inner + fmaxf(way, 0) * outward) * spacing;
      vertex.normal = pack_normal(side * glm::normalize(fraction_steps[axis]));
    }
  }

  CORPUSCLE_HD Gaussian gaussian(const ParticleView& particles, uint32_t i) const {
    const vec3 offset = particles.position(i) - anchor;
    return {
        {rounded_product(offset.x, points_per_length), rounded_product(offset.y, points_per_length),
         rounded_product(offset.z, points_per_length)},
        rounded_product(particles.radius(i), reach_per_radius)};
  }

  /// The slab's bricks whose points, or whose neighbours' first points, it reaches, if any.
  CORPUSCLE_HD BrickRange bricks(const Gaussian& gaussian) const {
    const ivec3 low = gaussian.lowest_point();
    const ivec3 high = gaussian.highest_point();
    BrickRange range{(low - 1) >> 3, high >> 3};
    range.first.z = glm::max(range.first.z, int{slab.first});
    range.last.z = glm::min(range.last.z, slab.end + 1);
    const bool reaches =
        gaussian.reach > 1e-6F && low.x <= high.x && low.y <= high.y && low.z <= high.z;
    return reaches ? range : BrickRange{ivec3(0), ivec3(-1)};
  }

  /// A Gaussian is 2 to the power of this times the squared distance.
  CORPUSCLE_HD float steepness(const Gaussian& gaussian) const {
    return exponent_at_reach * reciprocal(gaussian.reach * gaussian.reach);
  }

  /// Finds a Gaussian's factors along the axes of one of its bricks, which are 0 unless it is
  /// wanted. Gives a bit for each plane in which it is not 0.
  CORPUSCLE_HD uint32_t tabulate(const Gaussian& gaussian, ivec3 corner, bool is_wanted,
                                 float (&factors)[3][brick_side]) const {
    const ivec3 first = glm::max(gaussian.lowest_point() - corner, 0);
    const ivec3 last = glm::min(gaussian.highest_point() - corner, brick_side - 1);
    const float step = inverse_root(-1 / exponent_at_reach) * reciprocal(gaussian.reach);
    uint32_t reached = 0;
    for (int axis = 0; axis < 3; ++axis) {
      reached = is_wanted ? (2U << last[axis]) - (1U << first[axis]) : 0;
      is_wanted = reached != 0;
      const float start = (corner[axis] - gaussian.centre[axis]) * step;
      for (int i = 0; i < brick_side; ++i) {
        const float scaled = start + i * step;
        factors[axis][i] = (reached >> i & 1) != 0 ? power_of_two(-scaled * scaled) : 0;
      }
    }
    return reached;
  }
};

/// A Gaussian as seen from a brick: at p, log2 of it is quadratic p·p + linear·p + constant.
struct alignas(16) BlendTerm {
  vec3 linear;
  float quadratic;
  vec3 colour;
  float constant;

  CORPUSCLE_HD static BlendTerm of(vec3 centre_in_brick, float steepness, Rgba colour) {
    return {-2 * steepness * centre_in_brick, steepness, unpack_colour(colour),
            steepness * glm::dot(centre_in_brick, centre_in_brick)};
  }
};

/// Sums the density's gradient and the density-weighted colour at a vertex.
class Blend {
 public:
  CORPUSCLE_HD explicit Blend(const Crossing& crossing)
      : crossing_(crossing), squared_(glm::dot(crossing.point, crossing.point)) {}
  /// From sums that were made elsewhere.
  CORPUSCLE_HD Blend(const Crossing& crossing, float weight, float quadratic, vec3 linear,
                     vec3 colour)
      : crossing_(crossing),
        weight_(weight),
        quadratic_(quadratic),
        linear_(linear),
        colour_(colour) {}

  CORPUSCLE_HD float exponent(const BlendTerm& term) const {
    const vec3& p = crossing_.point;
    return term.constant + term.quadratic * squared_ + term.linear.x * p.x + term.linear.y * p.y +
           term.linear.z * p.z;
  }

  CORPUSCLE_HD void add(const BlendTerm& term) {
    const float weight = power_of_two(exponent(term));
    weight_ += weight;
    colour_ += weight * term.colour;
    linear_ += weight * term.linear;
    quadratic_ += weight * term.quadratic;
  }

  /// On a grid far coarser than the particles, a vertex can lie beyond the reach of them all. It
  /// then takes `nearby_colour`, and its edge as its normal.
  CORPUSCLE_HD Vertex vertex(const SurfaceGrid& grid, ivec3 corner, Rgba nearby_colour) const {
    const vec3 downhill = (2 * quadratic_ * crossing_.point + linear_) * (-1 / weight_);
    const float slope = glm::length(downhill);
    const bool usable = slope > 1e-12F && slope < 1e12F;
    Vertex made{grid.anchor + (vec3(corner) + crossing_.point) * grid.spacing,
                pack_normal(usable ? downhill * (1 / slope) : crossing_.outward),
                usable ? pack_colour(colour_ * (1 / weight_)) : nearby_colour};
    if (grid.is_cut) grid.cap(made, vec3(corner) + crossing_.point, crossing_.outward);
    return made;
  }

 private:
  Crossing crossing_;
  float squared_ = 0;
  float weight_ = 0;
  float quadratic_ = 0;
  vec3 linear_{0};
  vec3 colour_{0};
};

/// Which particles reach each brick, in increasing order, so that sums repeat bit for bit.
struct BrickMembers {
  const Gaussian* gaussians = nullptr;
  const uint32_t* starts = nullptr;  ///< where each brick's members begin, and lastly their count
  const uint32_t* members = nullptr;
};

}  // namespace corpuscle::surface
