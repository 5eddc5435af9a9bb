// What acts on all velocities between two steps, as loops that never wait for the host.
#pragma once

#include "compute/random.hpp"
#include "compute/reductions.hpp"
#include "md/atoms.hpp"
#include "md/system.hpp"

namespace corpuscle::md {

/// Sums that one loop leaves for the next.
struct StepSums {
  double twice_kinetic;
  dvec3 momentum;
  float scale;
};

template <class Loops>
void sum_twice_kinetic(Loops& loops, const MdAtoms& atoms, double* result) {
  const AtomVector* velocities = atoms.velocities;
  sum_of_squares(
      loops, atoms.count,
      [=] CORPUSCLE_HD(size_t i) { return vec4(velocities[i].vector(), velocities[i].mass); },
      result);
}

template <class Loops>
void sum_momentum(Loops& loops, const MdAtoms& atoms, dvec3* result) {
  const AtomVector* velocities = atoms.velocities;
  sum_by_component(
      loops, atoms.count,
      [=] CORPUSCLE_HD(size_t i) { return dvec3(velocities[i].mass * velocities[i].vector()); },
      result);
}

template <class Loops>
void remove_drift(Loops& loops, const MdAtoms& atoms, double total_mass, StepSums* sums) {
  sum_momentum(loops, atoms, &sums->momentum);
  const double share = 1 / total_mass;
  loops.for_each(atoms.count, [=] CORPUSCLE_HD(size_t i) {
    if (!atoms.status->has_halted())
      atoms.velocities[i] =
          atoms.velocities[i].with(atoms.velocities[i].vector() - vec3(sums->momentum * share));
  });
}

/// The sum of the squares of so many normal numbers, at least 2 (Marsaglia and Tsang 2000).
CORPUSCLE_HD inline double chi_squared(Random& random, double count) {
  const double base = count / 2 - 1.0 / 3;
  while (true) {
    const double x = random.normal();
    const double root = 1 + x / sqrt(9 * base);
    const double cube = root * root * root;
    if (root > 0 && log(random.uniform()) < x * x / 2 + base * (1 - cube + log(cube)))
      return 2 * base * cube;
  }
}

/// Scales the velocities to the temperature exactly, or to one drawn as by Bussi, Donadio and
/// Parrinello (2007).
template <class Loops>
void rescale(Loops& loops, const MdAtoms& atoms, const Params& params, int64_t step,
             StepSums* sums) {
  sum_twice_kinetic(loops, atoms, &sums->twice_kinetic);
  const double freedom = 3.0 * atoms.count - 3;
  const double temperature = params.temperature;
  const double kept =
      params.thermostat == Thermostat::bussi ? std::exp(-params.dt / params.damping) : -1;
  const uint64_t seed = params.seed;
  loops.for_each(1, [=] CORPUSCLE_HD(size_t) {
    double wanted = freedom * temperature;
    if (kept >= 0) {
      Random random(seed, step, UINT64_MAX);
      const double along =
          sqrt(kept * sums->twice_kinetic) + sqrt((1 - kept) * temperature) * random.normal();
      wanted = along * along + (1 - kept) * temperature * chi_squared(random, freedom - 1);
    }
    sums->scale =
        sums->twice_kinetic > 0 ? static_cast<float>(sqrt(wanted / sums->twice_kinetic)) : 1;
  });
  loops.for_each(atoms.count, [=] CORPUSCLE_HD(size_t i) {
    if (!atoms.status->has_halted())
      atoms.velocities[i] = atoms.velocities[i].with(sums->scale * atoms.velocities[i].vector());
  });
}

/// The sums of force · velocity, velocity² and force², and the largest force².
template <class Loops>
glm::dvec4 sum_for_fire(Loops& loops, const MdAtoms& atoms) {
  return loops.reduce(
      atoms.count, glm::dvec4(0),
      [=] CORPUSCLE_HD(size_t i) {
        return fire_terms(atoms.forces[i].vector(), atoms.velocities[i].vector());
      },
      AddFireTerms());
}

}  // namespace corpuscle::md
