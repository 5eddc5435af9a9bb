// Kick-drift-kick leapfrog, in which each body halves the time step as often as it needs.
//
// A whole step has 2^finest_level ticks, and a body of level k takes 2^k steps that each start at a
// multiple of their length. All bodies drift together. Within its step, a body's velocity and
// internal energy are those of the middle of that step.
//
// Leapfrog with a step h keeps the energy E - h² (v·j / 12 + a² / 24), where a is the acceleration
// and j its rate of change. So each change of h would change the energy, and it would drift. A body
// that is not gas is therefore moved by -Δh² a / 24 and kicked by Δh² j / 12, which undoes that to
// this order.
#pragma once

#include "gravity/body_kernels.hpp"
#include "gravity/gas/hydro.hpp"

namespace corpuscle::gravity {

constexpr uint32_t finest_level = 24;
constexpr uint32_t whole_step_ticks = 1U << finest_level;

/// The step that gravity allows a body: √(2 η ε / |a|) with η = 0.025. Without softening, its
/// distance from what pulls it takes the place of ε.
CORPUSCLE_HD inline double longest_gravity_step(glm::dvec4 field, double softening) {
  const double acceleration = glm::length(dvec3(field));
  if (acceleration == 0) return HUGE_VAL;
  return sqrt((softening > 0 ? 0.05 * softening : 1e-4 * fabs(field.w) / acceleration) /
              acceleration);
}

struct BodyStep {
  vec3 acceleration;  ///< that of the kick which opened the step
  uint32_t level;
  uint32_t begin;
  uint32_t end;
};

/// Arrays are by body, in the back end's memory.
struct BlockArrays {
  BodyArrays bodies;
  GasArrays gas;
  BodyStep* steps;
  LastStep* last_steps;  ///< Null if all bodies share one fixed step, which needs no correction.
  uint32_t* levels;      ///< The level of each body's next step.
  uint8_t* is_active;
  PeriodicBox box;
  double softening;
  double tick;  ///< the time of one tick
  bool is_isothermal;

  CORPUSCLE_HD bool is_gas(size_t i) const { return gas.count > 0 && gas.internal_energies[i] > 0; }
  CORPUSCLE_HD bool is_corrected(size_t i) const { return last_steps != nullptr && !is_gas(i); }
};

/// A frame's columns, which are 0 for bodies that are not gas.
struct GasColumns {
  const float* estimated_densities;  ///< the densities of bodies that are not gas
  float* densities;
  float* pressures;
  float* smoothing_lengths;
  float* internal_energies;
};

CORPUSCLE_HD inline double gas_density(double mass, double h, const GasRates& rates, double eta) {
  return rates.density_ratio * mass * (eta / h) * (eta / h) * (eta / h);
}

/// At tick 0, every body is active.
class BlockSteps {
 public:
  virtual ~BlockSteps() = default;

  /// Gives the finest level that an active body needs, which may be beyond finest_level.
  virtual uint32_t choose_levels(const BlockArrays& arrays, uint32_t now) = 0;
  /// Starts the steps of the active bodies, and cuts short those of any whose level was raised.
  /// Without `has_levels`, all take the whole step. Gives the tick at which the earliest step ends.
  virtual uint32_t open_steps(const BlockArrays& arrays, uint32_t now, bool has_levels) = 0;
  /// Drifts all bodies to tick `next`, marks those whose steps end there, and predicts the gas.
  virtual void drift(const BlockArrays& arrays, uint32_t now, uint32_t next) = 0;
  virtual void close_steps(const BlockArrays& arrays) = 0;
  /// Between whole steps: the gas as it is, with every body marked as not active.
  virtual void predict_present(const BlockArrays& arrays) = 0;

  /// The thermal and the radiated energy.
  virtual dvec2 sum_gas(const BlockArrays& arrays) = 0;
  virtual void write_gas_columns(const BlockArrays& arrays, const GasParams& params,
                                 const GasColumns& columns) = 0;
  virtual void clear(vec4* fields, size_t count) = 0;
};

}  // namespace corpuscle::gravity
