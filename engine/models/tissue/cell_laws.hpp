// The parameters as kernels need them.
#pragma once

#include "compute/atomics.hpp"
#include "compute/random.hpp"
#include "tissue/system.hpp"

namespace corpuscle::tissue {

struct CellLaws {
  TissueBox box;
  float ka;
  float kp;
  uint32_t types;
  const float* tensions;  ///< for each pair of types, or null if all are 0
  const float* by_type;   ///< area0, p0 and v0 for each type, which are negative for a cell's own
  bool is_active;
  float ramp;
  float ramp_p0;

  CORPUSCLE_HD CellTraits traits_of(const CellState& cell) const {
    const vec3 given(by_type[cell.type], by_type[types + cell.type],
                     by_type[2 * types + cell.type]);
    const float area0 = given.x < 0 ? cell.area0 : given.x;
    const float scale = perimeter_scale(area0, box.is_flat());
    // A dying cell has a negative target perimeter, so its edges go on pulling however short they
    // are.
    if (cell.is_dying != 0) return {0, -scale, 0, cell.type, 0};
    const float perimeter0 = given.y < 0 ? cell.perimeter0 : given.y * scale;
    const float v0 = given.z < 0 ? cell.v0 : given.z;
    return {area0, (1 - ramp) * perimeter0 + ramp * ramp_p0 * scale, is_active ? v0 : 0, cell.type,
            cell.is_pinned || cell.is_held};
  }
  CORPUSCLE_HD Stress stress(const CellTraits& own, const Outline& outline) const {
    return {2 * ka * (outline.area - own.area0), 2 * kp * (outline.perimeter - own.perimeter0)};
  }
  CORPUSCLE_HD float tension(uint32_t type, uint32_t other) const {
    return tensions == nullptr ? 0 : tensions[type * types + other];
  }
};

struct Motion {
  float dt;
  float mobility;
  float turning;   ///< the spread of a heading's change in a step
  float jostling;  ///< The spread of a Brownian move along each axis.
  uint64_t seed;
  float self_alignment;
  float vicsek_alignment;

  explicit Motion(const Params& params)
      : dt(static_cast<float>(params.dt)),
        mobility(static_cast<float>(params.mobility)),
        turning(if_active(params, std::sqrt(2 * params.dr * params.dt))),
        jostling(static_cast<float>(
            params.dynamics == Dynamics::active
                ? 0
                : std::sqrt(2 * params.mobility * params.temperature * params.dt))),
        seed(params.seed),
        self_alignment(if_active(params, params.self_alignment)),
        vicsek_alignment(if_active(params, params.vicsek_alignment)) {}

  /// What a heading turns toward, at a rate that is its length. `around` is the mean polarity of
  /// the cell's neighbours.
  CORPUSCLE_HD vec3 guide(vec3 velocity, vec3 around) const {
    return self_alignment * inverse_root(glm::dot(velocity, velocity) + 1e-36F) * velocity +
           vicsek_alignment * around;
  }
  CORPUSCLE_HD static float wrapped(float heading) {
    constexpr float full_turn = 6.2831853F;
    return heading - full_turn * rintf(heading * (1 / full_turn));
  }

 private:
  static float if_active(const Params& params, double value) {
    return params.dynamics == Dynamics::active ? static_cast<float>(value) : 0;
  }
};

/// Counts the moves that are too long, which it shortens. It starts as zeros.
struct MoveLimits {
  uint32_t limited;
  uint32_t is_not_finite;

  template <class Vector>
  CORPUSCLE_HD Vector apply(Vector move, float longest) {
    const float squared = glm::dot(move, move);
    if (squared <= longest * longest) return move;
    const bool is_finite = squared < FLT_MAX;
    add_atomically(limited, 1);
    if (!is_finite) exchange_atomically(is_not_finite, 1);
    return is_finite ? move * (longest * inverse_root(squared)) : Vector(0);
  }
  /// Whether the latest step of `points` points was too large. `before` is the value that `limited`
  /// had before that step.
  CORPUSCLE_HD bool shows_too_large(uint32_t before, size_t points) const {
    return is_not_finite != 0 || limited - before > 4 + points / 10;
  }
};

}  // namespace corpuscle::tissue
