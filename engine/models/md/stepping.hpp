// Velocity Verlet and its thermostats, as loops that never wait for the host.
#pragma once

#include "compute/random.hpp"
#include "compute/reductions.hpp"
#include "md/forces.hpp"
#include "md/system.hpp"

namespace corpuscle::md {

/// Sums that one loop leaves for the next.
struct StepSums {
  double twice_kinetic;
  dvec3 momentum;
  float scale;
};

/// What the first half of a step does to velocities, and how long they then move their atoms.
struct Drift {
  float kept = 1;
  float push = 0;
  bool divides_by_mass = true;
  float dt = 0;
  /// A longer move has run away, unless it may be shortened.
  float longest_move = 0;
  bool may_shorten = false;
  float half_skin = 0;
};

template <class Loops>
void kick_and_drift(Loops& loops, const MdAtoms& atoms, const Drift& drift, int64_t step) {
  loops.for_each(atoms.count, [=] CORPUSCLE_HD(size_t i) {
    if (atoms.status->has_halted()) return;
    if (i == 0) atoms.status->step = step;
    const AtomVector own = atoms.velocities[i];
    vec3 velocity =
        drift.kept * own.vector() +
        (drift.divides_by_mass ? drift.push / own.mass : drift.push) * atoms.forces[i].vector();
    if (const double length = drift.dt * drift.dt * glm::dot(velocity, velocity);
        !(length <= drift.longest_move * drift.longest_move)) {
      velocity *=
          static_cast<float>(drift.longest_move / (drift.dt * glm::length(dvec3(velocity))));
      if (!drift.may_shorten || !(glm::dot(velocity, velocity) > 0)) {
        exchange_atomically(atoms.status->has_run_away, 1);
        return;
      }
    }
    atoms.velocities[i] = own.with(velocity);

    const AtomSpot from = atoms.spots[i];
    const vec3 parts = drift.dt * velocity / atoms.part;
    const ivec3 move(rintf(parts.x), rintf(parts.y), rintf(parts.z));
    const AtomSpot to{from.x + move.x, from.y + move.y, from.z + move.z, from.type};
    atoms.spots[i] = to;
    const ivec3 laps((int64_t{from.x} + move.x) >> 32, (int64_t{from.y} + move.y) >> 32,
                     (int64_t{from.z} + move.z) >> 32);
    if (laps != ivec3(0)) atoms.images[atoms.ranks[i]] += laps;
    const vec3 stray = atoms.between(atoms.homes[i], to);
    if (glm::dot(stray, stray) >= drift.half_skin * drift.half_skin &&
        peek(atoms.status->is_stale) == 0)
      exchange_atomically(atoms.status->is_stale, 1);
  });
}

/// The second half of a step. Langevin's friction and noise are integrated exactly after it, as by
/// Bussi and Parrinello (2007).
struct Kick {
  float push = 0;
  float kept = 1;
  float noise = 0;  ///< for a unit mass
  float fastest = HUGE_VALF;
  uint64_t seed = 0;
  int64_t step = 0;
};

template <bool OneType, class Loops>
void find_forces_and_kick(Loops& loops, const MdAtoms& atoms, const MdForces& forces,
                          const Kick& kick) {
  loops.for_each(atoms.count * atoms.shares, [=] CORPUSCLE_HD(uint32_t list) {
    const uint32_t i = list / atoms.shares;
#ifdef __CUDA_ARCH__
    // An atom's threads must all go on, or none.
    const uint32_t lane_group = ((1U << atoms.shares) - 1) << (i * atoms.shares % 32);
    if (atoms.shares > 1 ? __any_sync(lane_group, atoms.status->has_halted())
                         : atoms.status->has_halted())
      return;
    vec3 pairs = forces.pair_force<OneType>(atoms, i, list);
    for (uint32_t step = atoms.shares / 2; step > 0; step /= 2) {
      pairs += vec3(__shfl_xor_sync(lane_group, pairs.x, step),
                    __shfl_xor_sync(lane_group, pairs.y, step),
                    __shfl_xor_sync(lane_group, pairs.z, step));
    }
    if (list != i * atoms.shares) return;
#else
    if (atoms.status->has_halted()) return;
    const vec3 pairs = wide_pair_force(forces, atoms, i);
#endif
    const vec3 force = pairs + forces.bond_force(atoms, i);
    const AtomVector own = atoms.velocities[i];
    atoms.forces[i] = own.with(force);
    if (kick.push == 0) return;
    vec3 velocity = own.vector() + kick.push / own.mass * force;
    if (!(glm::dot(velocity, velocity) <= kick.fastest * kick.fastest))
      exchange_atomically(atoms.status->has_run_away, 1);
    if (kick.kept < 1) {
      Random random(kick.seed, kick.step, atoms.ranks[i]);
      const vec2 first = random.normals();
      velocity = kick.kept * velocity +
                 kick.noise * inverse_root(own.mass) * vec3(first, random.normals().x);
    }
    atoms.velocities[i] = own.with(velocity);
  });
}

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

/// To the temperature exactly, or to one drawn as by Bussi, Donadio and Parrinello (2007).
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

/// Those of force · velocity, velocity² and force², and the largest force².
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
