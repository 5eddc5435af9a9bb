#pragma once

#include "gravity/blocks/block_steps.hpp"

namespace corpuscle::gravity {

CORPUSCLE_HD inline glm::dvec4 gravity_on(const BodyArrays& bodies, size_t i) {
  glm::dvec4 field = bodies.fields[i];
  if (bodies.fixed.exists()) field += glm::dvec4(bodies.fixed.at(bodies.positions[i]));
  return field;
}

/// The internal energy after a change. It keeps at least a tenth of its value, which matters only
/// if the step is too long.
CORPUSCLE_HD inline double heated(double energy, double change) {
  return change > -0.9 * energy ? energy + change : 0.1 * energy;
}

CORPUSCLE_HD inline void kick(const BlockArrays& arrays, size_t i, dvec3 acceleration,
                              double time) {
  arrays.bodies.velocities[i] += acceleration * time;
  if (!arrays.is_gas(i)) return;
  const GasArrays& gas = arrays.gas;
  const double change = gas.rates[i].heating * time;
  if (arrays.is_isothermal) {
    gas.radiated_energies[i] += change;
  } else {
    gas.internal_energies[i] = heated(gas.internal_energies[i], change);
  }
}

CORPUSCLE_HD inline dvec3 acceleration_of(const BlockArrays& arrays, size_t i) {
  const dvec3 gravity = gravity_on(arrays.bodies, i);
  return arrays.is_gas(i) ? gravity + dvec3(arrays.gas.rates[i].acceleration) : gravity;
}

/// Δh² / 12, from a body's last step to one of `length`. It is 0 after a far shorter step, in which
/// the acceleration has changed mostly by the errors of the forces.
CORPUSCLE_HD inline double correction_size(const LastStep& last, double length) {
  const double before = last.length;
  const double now = static_cast<float>(length);
  return before > 0 && now <= 4 * before ? (now * now - before * before) / 12 : 0;
}

/// As a step opens, the rate of change of the acceleration is known only from the step before.
CORPUSCLE_HD inline void correct_at_opening(const BlockArrays& arrays, size_t i, dvec3 acceleration,
                                            double length) {
  const LastStep last = arrays.last_steps[i];
  const double size = correction_size(last, length);
  if (size == 0) return;
  arrays.bodies.positions[i] -= acceleration * (size / 2);
  arrays.bodies.velocities[i] += dvec3(last.acceleration_change) * (size / last.length);
}

/// As a step closes, the rate of change of the acceleration is centred between it and the last
/// step. A rate from one side only would leave most of the drift.
CORPUSCLE_HD inline void correct_at_closing(const BlockArrays& arrays, size_t i,
                                            dvec3 acceleration_change, double length) {
  const LastStep last = arrays.last_steps[i];
  arrays.last_steps[i] = {acceleration_change, static_cast<float>(length)};
  const double size = correction_size(last, length);
  if (size == 0) return;
  arrays.bodies.velocities[i] +=
      (acceleration_change * (last.length / length) - dvec3(last.acceleration_change)) *
      (size / (length + last.length));
}

template <class Loops>
class BlockStepsOn final : public BlockSteps {
 public:
  explicit BlockStepsOn(Device& device) : loops_(device) {}

  uint32_t choose_levels(const BlockArrays& arrays, uint32_t now) override {
    // Each change of level costs gas some energy, so its step grows only where it then fits with
    // room to spare.
    constexpr double margin = 0.8;
    loops_.for_each(arrays.bodies.count, [=] CORPUSCLE_HD(size_t i) {
      if (now > 0 && arrays.is_active[i] == 0) {
        arrays.levels[i] = arrays.steps[i].level;
        return;
      }
      double longest = longest_gravity_step(gravity_on(arrays.bodies, i), arrays.softening);
      if (arrays.is_gas(i)) longest = fmin(longest, double{arrays.gas.rates[i].longest_step});
      uint32_t level = now > 0 ? finest_level - lowest_bit(now) : 0;
      while (level <= finest_level && !(arrays.tick * (whole_step_ticks >> level) <= longest))
        ++level;
      if (now > 0 && arrays.is_gas(i) && level < arrays.steps[i].level &&
          arrays.tick * (whole_step_ticks >> level) > margin * longest)
        ++level;
      arrays.levels[i] = level;
    });
    const uint32_t* levels = arrays.levels;
    return loops_.reduce(
        arrays.bodies.count, 0U, [=] CORPUSCLE_HD(size_t i) { return levels[i]; },
        [] CORPUSCLE_HD(uint32_t a, uint32_t b) { return a > b ? a : b; });
  }

  uint32_t open_steps(const BlockArrays& arrays, uint32_t now, bool has_levels) override {
    loops_.for_each(arrays.bodies.count, [=] CORPUSCLE_HD(size_t i) {
      const uint32_t level = has_levels ? arrays.levels[i] : 0;
      const uint32_t length = whole_step_ticks >> level;
      const uint32_t end = now - now % length + length;
      BodyStep& step = arrays.steps[i];
      if (now == 0 || arrays.is_active[i] != 0) {
        const dvec3 acceleration = acceleration_of(arrays, i);
        step = {acceleration, level, now, end};
        if (arrays.is_corrected(i))
          correct_at_opening(arrays, i, acceleration, arrays.tick * length);
        kick(arrays, i, acceleration, arrays.tick * length / 2);
      } else if (level > step.level) {
        // It is as if the step had been this short from its start.
        const double excess = arrays.tick * (step.end - end) / 2;
        kick(arrays, i, step.acceleration, -excess);
        arrays.bodies.positions[i] -=
            dvec3(step.acceleration) * (excess * arrays.tick * (now - step.begin));
        step.level = level;
        step.end = end;
      }
    });
    if (!has_levels) return whole_step_ticks;
    const BodyStep* steps = arrays.steps;
    return loops_.reduce(
        arrays.bodies.count, whole_step_ticks, [=] CORPUSCLE_HD(size_t i) { return steps[i].end; },
        [] CORPUSCLE_HD(uint32_t a, uint32_t b) { return a < b ? a : b; });
  }

  void drift(const BlockArrays& arrays, uint32_t now, uint32_t next) override {
    loops_.for_each(arrays.bodies.count, [=] CORPUSCLE_HD(size_t i) {
      const BodyStep step = arrays.steps[i];
      const dvec3 velocity = arrays.bodies.velocities[i];
      dvec3& position = arrays.bodies.positions[i];
      position = arrays.box.wrapped(position + velocity * (arrays.tick * (next - now)));
      arrays.is_active[i] = step.end == next ? 1 : 0;
      if (!arrays.is_gas(i)) return;
      const GasArrays& gas = arrays.gas;
      const double ahead = arrays.tick * (next - (step.begin + step.end) / 2.0);
      const double change = arrays.is_isothermal ? 0 : gas.rates[i].heating * ahead;
      gas.predictions[i] = {velocity + dvec3(step.acceleration) * ahead,
                            static_cast<float>(heated(gas.internal_energies[i], change)),
                            static_cast<float>(arrays.tick * (next - step.begin))};
    });
    loops_.finish("moving bodies");
  }

  void close_steps(const BlockArrays& arrays) override {
    loops_.for_each(arrays.bodies.count, [=] CORPUSCLE_HD(size_t i) {
      if (arrays.is_active[i] == 0) return;
      const BodyStep step = arrays.steps[i];
      const dvec3 acceleration = acceleration_of(arrays, i);
      const double length = arrays.tick * (step.end - step.begin);
      kick(arrays, i, acceleration, length / 2);
      if (arrays.is_corrected(i))
        correct_at_closing(arrays, i, acceleration - dvec3(step.acceleration), length);
    });
    loops_.finish("moving bodies");
  }

  void predict_present(const BlockArrays& arrays) override {
    loops_.for_each(arrays.bodies.count, [=] CORPUSCLE_HD(size_t i) {
      arrays.is_active[i] = 0;
      arrays.gas.predictions[i] = {arrays.bodies.velocities[i],
                                   static_cast<float>(arrays.gas.internal_energies[i]), 0};
    });
    loops_.finish("predicting gas");
  }

  dvec2 sum_gas(const BlockArrays& arrays) override {
    const double* masses = arrays.bodies.masses;
    const GasArrays gas = arrays.gas;
    return loops_.reduce(
        arrays.bodies.count, dvec2(0),
        [=] CORPUSCLE_HD(size_t i) {
          return masses[i] * dvec2(gas.internal_energies[i], gas.radiated_energies[i]);
        },
        [] CORPUSCLE_HD(dvec2 a, dvec2 b) { return a + b; });
  }

  void write_gas_columns(const BlockArrays& arrays, const GasParams& params,
                         const GasColumns& columns) override {
    const GasArrays gas = arrays.gas;
    loops_.for_each(arrays.bodies.count, [=] CORPUSCLE_HD(size_t i) {
      const bool is_gas = arrays.is_gas(i);
      const double h = is_gas ? gas.smoothing_lengths[i] : 0;
      const double density = is_gas
                                 ? gas_density(arrays.bodies.masses[i], h, gas.rates[i], params.eta)
                                 : columns.estimated_densities[i];
      columns.densities[i] = static_cast<float>(density);
      columns.pressures[i] =
          static_cast<float>((params.gamma - 1) * density * gas.internal_energies[i]);
      columns.smoothing_lengths[i] = static_cast<float>(h);
      columns.internal_energies[i] = static_cast<float>(gas.internal_energies[i]);
    });
    loops_.finish("making a frame");
  }

  void clear(vec4* fields, size_t count) override {
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) { fields[i] = vec4(0); });
    loops_.finish("clearing forces");
  }

 private:
  Loops loops_;
};

}  // namespace corpuscle::gravity
