// Each particle's smoothing length and density, and from its flow the strength of its viscosity.
#pragma once

#include "gravity/gas/neighbours.hpp"

namespace corpuscle::gravity {

struct alignas(16) GasMotion {
  vec3 velocity;
  float internal_energy;
};

/// In the units of the gas's tree, with velocities as they are.
struct GasDensity {
  float smoothing_length;
  float density_ratio;  ///< This and the next two are as in GasRates.
  float grad_h;
  float divergence;
  float viscosity;
  float elapsed;  ///< The time since these were found.
};

template <class Kernel>
struct FindDensities {
  /// A step of Newton's method that is this small leaves an error of about its square.
  static constexpr float tolerance = 5e-4F;
  static constexpr int most_rounds = 100;
  /// Particles that coincide have no solution, and neither has a gas of only a few.
  static constexpr float shortest = 1e-7F;

  Tree tree;
  TargetList targets;
  vec3 sides;
  const GasMotion* motions;
  float eta_cubed;
  float sound_factor;  ///< The squared speed of sound over the internal energy.
  float most_viscosity;
  GasDensity* densities;  ///< The previous results, which are overwritten.

  struct Sums {
    float mass = 0;    ///< of m w
    float growth = 0;  ///< That sum's derivative by the logarithm of h.
    float divergence = 0;
    vec3 curl{0};
  };

  CORPUSCLE_HD void operator()(size_t thread) const {
    const uint32_t own = targets.place_of(thread);
    const float wanted = tree.bodies[own].mass * eta_cubed / Kernel::norm;
    const float longest = sides.x > 0
                              ? 4 * glm::length(sides)
                              : fmaxf(4 * glm::distance(tree.boxes[0].low, tree.boxes[0].high), 1);
    float h = glm::clamp(densities[own].smoothing_length, shortest, longest);
    vec2 bracket(0, HUGE_VALF);
    Sums sums;
    bool is_solved = thread >= targets.count;
    for (int round = 1; any_in_packet(!is_solved); ++round) {
      const Sums found = sum(own, is_solved ? 0 : h);
      if (is_solved) continue;
      sums = found;
      (sums.mass < wanted ? bracket.x : bracket.y) = h;
      const float step =
          glm::clamp(logf(wanted / sums.mass) * sums.mass / fmaxf(sums.growth, 1e-3F * sums.mass),
                     -0.5F, 0.5F);
      float next = h * expf(step);
      is_solved = !(fabsf(step) >= tolerance);
      if (is_solved) {
        sums.mass = wanted;
      } else if (next <= bracket.x || next >= bracket.y) {
        next = sqrtf(bracket.x * bracket.y);
      }
      const bool is_in_range = next >= shortest && next <= longest;
      const bool is_stuck = round == most_rounds || !is_in_range;
      is_solved = is_solved || is_stuck;
      if (!is_stuck) h = next;
    }
    if (thread < targets.count) store(own, h, sums, wanted);
  }

 private:
  CORPUSCLE_HD Sums sum(uint32_t own, float h) const {
    const vec3 velocity = motions[own].velocity;
    const float squared_reach = 4 * h * h;
    const float inverse_h = 1 / h;
    Sums sums;
    walk_images(
        tree, sides, tree.bodies[own].position, 2 * h,
        [&](uint32_t, const CellBox& box, vec3 point) {
          return squared_gap(point, box.low, box.high) < squared_reach;
        },
        [&](const CellBox& leaf, vec3 point) {
          for_each_near(
              leaf,
              [&](uint32_t j) {
                const TreeBody other = tree.bodies[j];
                const vec3 offset = point - other.position;
                return glm::dot(offset, offset) < squared_reach;
              },
              [&](uint32_t j) {
                const TreeBody other = tree.bodies[j];
                const GasMotion motion = motions[j];
                const vec3 offset = point - other.position;
                const float squared = glm::dot(offset, offset);
                const float inverse = inverse_root(squared + 1e-30F);
                const float q = squared * inverse * inverse_h;
                const vec2 kernel = other.mass * Kernel::at(q);
                const vec3 gradient = kernel.y * inverse * offset;
                const vec3 relative = velocity - motion.velocity;
                sums.mass += kernel.x;
                sums.growth -= q * kernel.y;
                sums.divergence -= glm::dot(relative, gradient);
                sums.curl += glm::cross(relative, gradient);
              });
        });
    return sums;
  }

  /// The switch is Cullen and Dehnen's (2010): α rises at once where a flow converges ever faster,
  /// unless it mostly shears, and then decays over ten crossings of h by sound.
  CORPUSCLE_HD void store(uint32_t own, float h, const Sums& sums, float wanted) const {
    constexpr float least_share = 0.05F;
    const GasDensity before = densities[own];
    const float grad_h = sums.mass == wanted ? fmaxf(sums.growth / (3 * sums.mass), 1e-3F) : 1;
    const float scale = 1 / (grad_h * sums.mass * h);
    const float divergence = scale * sums.divergence;
    float viscosity = fminf(before.viscosity, most_viscosity);
    if (before.elapsed > 0) {
      const float sound = sqrtf(sound_factor * motions[own].internal_energy);
      const float converging = fmaxf(-divergence, 0) * h;
      const vec3 curl = scale * h * sums.curl;
      const float compression =
          converging * converging / (converging * converging + glm::dot(curl, curl) + 1e-30F);
      const float steepening = fmaxf(before.divergence - divergence, 0) * h * h / before.elapsed;
      const float needed =
          most_viscosity *
          fmaxf(fminf(10 * compression * steepening / (sound * sound), 1), least_share);
      viscosity = needed + fmaxf(viscosity - needed, 0) * expf(-0.1F * sound * before.elapsed / h);
    }
    densities[own] = {h, sums.mass / wanted, grad_h, divergence, viscosity, 0};
  }
};

}  // namespace corpuscle::gravity
