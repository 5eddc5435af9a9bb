// Pressure, artificial viscosity and artificial conduction. Each pair's terms are equal and
// opposite, so momentum and energy are kept.
#pragma once

#include "gravity/gas/neighbours.hpp"

namespace corpuscle::gravity {

/// What a pair needs of a particle, beside its spot.
struct alignas(16) GasSource {
  vec3 velocity;
  float internal_energy;
  float mass;
  float gradient_scale;  ///< The kernel's norm over h⁴ ρ Ω.
  float sound;
  float viscosity;
};

/// In the units of the gas's tree.
struct GasForce {
  vec3 acceleration;
  float heating;
  float signal;  ///< The largest signal speed between it and a neighbour.
};

template <class Kernel>
struct FindGasForces {
  GasPairs pairs;
  TargetList targets;
  const GasSource* sources;
  float gamma_less_one;
  float beta;
  float conductivity;
  /// Under gravity, a difference in pressure may be an equilibrium, so only motion conducts.
  bool conducts_by_motion;
  GasForce* forces;

  CORPUSCLE_HD void operator()(size_t thread) const {
    const uint32_t own = targets.place_of(thread);
    const GasSpot spot = pairs.spots[own];
    const GasSource a = sources[own];
    const float inverse_h = 2 * inverse_root(spot.squared_reach);
    GasForce sum{vec3(0), 0, a.sound};
    pairs.for_each(spot, [&](uint32_t j, vec3 offset, const GasSpot& other) {
      const GasSource b = sources[j];
      const float squared = glm::dot(offset, offset);
      const float inverse = inverse_root(squared + 1e-30F);
      const float distance = squared * inverse;
      const float other_inverse_h = 2 * inverse_root(other.squared_reach);
      const float slope_a = a.gradient_scale * Kernel::at(distance * inverse_h).y;
      const float slope_b = b.gradient_scale * Kernel::at(distance * other_inverse_h).y;
      const float receding = glm::dot(a.velocity - b.velocity, offset) * inverse;
      const float approach = fmaxf(-receding, 0);
      const float push_a = slope_a * stress(a, approach);
      sum.acceleration -= b.mass * (push_a + slope_b * stress(b, approach)) * inverse * offset;

      const float ratio = other_inverse_h * reciprocal(inverse_h);
      // The densities and pressures here are multiples of the same number.
      const float density_b = b.mass * ratio * ratio * ratio;
      const float conduction =
          conducts_by_motion
              ? fabsf(receding)
              : square_root(2 * gamma_less_one *
                            fabsf(a.mass * a.internal_energy - density_b * b.internal_energy) *
                            reciprocal(a.mass + density_b));
      sum.heating += b.mass * (push_a * receding + 0.5F * conductivity * conduction *
                                                       (a.internal_energy - b.internal_energy) *
                                                       (slope_a + slope_b));
      sum.signal = fmaxf(
          sum.signal, fmaxf(a.sound * fmaxf(a.viscosity, 1), b.sound) + fmaxf(beta, 1) * approach);
    });
    if (thread < targets.count) forces[own] = sum;
  }

 private:
  /// The pressure with that of the viscosity, over the density.
  CORPUSCLE_HD float stress(const GasSource& particle, float approach) const {
    return gamma_less_one * particle.internal_energy +
           0.5F * (particle.viscosity * particle.sound + beta * approach) * approach;
  }
};

}  // namespace corpuscle::gravity
