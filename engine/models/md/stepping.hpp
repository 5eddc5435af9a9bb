// Many steps of velocity Verlet without the host.
//
// A round finds the forces that end one step, and with them moves the atoms for the next. So a step
// passes once over memory, and its threads wait for each other once unless its lists are stale.
#pragma once

#include "compute/random.hpp"
#include "md/forces.hpp"
#include "md/lists.hpp"

namespace corpuscle::md {

/// What the first half of a step does to velocities, and how long they then move their atoms.
struct Drift {
  float kept = 1;
  float push = 0;
  bool divides_by_mass = true;
  float dt = 0;
  /// A longer move than this means that the run has blown up, unless `may_shorten`.
  float longest_move = 0;
  bool may_shorten = false;
  float half_skin = 0;
};

/// The second half of a step. Langevin's friction and noise are integrated exactly after it, as by
/// Bussi and Parrinello (2007).
struct Kick {
  float push = 0;
  float kept = 1;
  float noise = 0;  ///< for a unit mass
  float fastest = HUGE_VALF;
  uint64_t seed = 0;
};

/// `Shares` must equal MdAtoms::shares.
template <uint32_t Shares>
struct Steps {
  static constexpr int most_block_threads = 1024;

  MdAtoms first_atoms;
  AtomSpot* spare_spots;  ///< Moves write to this and to the atoms' own in turn.
  ListSorting sorting;
  MdForces forces;
  Tethers tethers;
  Drift drift;
  Kick kick;
  AtomEnergy* energies;  ///< Gets the energies after the last step, unless it is null.
  int64_t first_step;
  uint32_t steps;
  bool has_moved;  ///< Whether the atoms have made the first step's move already.

  template <class ThreadGrid>
  CORPUSCLE_HD void operator()(const ThreadGrid& thread_grid) const {
    MdStatus& status = *first_atoms.status;
    if (status.has_halted()) return;
    MdAtoms atoms = first_atoms;
    AtomSpot* next_spots = spare_spots;
    uint32_t faults = 0;
    uint32_t round = has_moved ? 1 : 0;
    for (;; ++round) {
      uint32_t& events = status.events[round % 2];
      const uint32_t raised = events;
      faults = raised & ~MdEvents::stale_lists;
      if (faults != 0 || round > steps) break;
      if (raised != 0) {
        ListBuilder<Shares>{sorting, atoms}.build(thread_grid, events);
        faults = status.has_full_list != 0 ? MdEvents::full_list : 0;
        if (faults != 0) break;
      }
      thread_grid.for_each(atoms.count * Shares,
                           [&](uint32_t list) { take_round(atoms, list, round, next_spots); });
      AtomSpot* const before = atoms.spots;
      atoms.spots = next_spots;
      next_spots = before;
    }
    if (!thread_grid.leads()) return;
    status.faults = faults;
    status.step = first_step + round - 1;
  }

 private:
  CORPUSCLE_HD void take_round(const MdAtoms& atoms, uint32_t list, uint32_t round,
                               AtomSpot* next_spots) const {
    const uint32_t i = list / Shares;
    const bool wants_energy = round == steps && energies != nullptr;
    AtomEnergy energy;
    uint32_t events = 0;
    vec3 force =
        round > 0 ? pair_force(atoms, list, wants_energy, energy) : atoms.forces[i].vector();
    if (list % Shares != 0) return;
    const AtomVector own = atoms.velocities[i];
    vec3 velocity = own.vector();
    if (round > 0) force += forces.bond_force(atoms, i, energy, events);
    if (round > 0 && tethers.by_rank != nullptr) force += tethers.force(atoms, i);
    if (round > 0 && kick.push != 0) {
      velocity += kick.push / own.mass * force;
      if (!(glm::dot(velocity, velocity) <= kick.fastest * kick.fastest))
        events |= MdEvents::runaway;
      if (kick.kept < 1) {
        Random random(kick.seed, first_step + round - 1, atoms.ranks[i]);
        const vec2 first = random.normals();
        velocity = kick.kept * velocity +
                   kick.noise * inverse_root(own.mass) * vec3(first, random.normals().x);
      }
    }
    if (round < steps) {
      velocity = drift.kept * velocity +
                 (drift.divides_by_mass ? drift.push / own.mass : drift.push) * force;
      next_spots[i] = moved(atoms, i, velocity, events);
    } else {
      atoms.forces[i] = own.with(force);
    }
    atoms.velocities[i] = own.with(velocity);
    if (wants_energy) energies[i] = energy;
    uint32_t& raised = atoms.status->events[(round + 1) % 2];
    if (events != 0 && (events & ~peek(raised)) != 0) set_bits_atomically(raised, events);
  }

  /// All the threads of an atom call this, and get the sum over its lists.
  CORPUSCLE_HD vec3 pair_force(const MdAtoms& atoms, uint32_t list, bool wants_energy,
                               AtomEnergy& energy) const {
    const uint32_t i = list / Shares;
#ifdef __CUDA_ARCH__
    const vec3 own = forces.types == 1
                         ? (wants_energy ? forces.pair_force<true, true>(atoms, i, list, energy)
                                         : forces.pair_force<true, false>(atoms, i, list, energy))
                         : (wants_energy ? forces.pair_force<false, true>(atoms, i, list, energy)
                                         : forces.pair_force<false, false>(atoms, i, list, energy));
    const auto total = [&](float part) {
      for (uint32_t step = Shares / 2; step > 0; step /= 2)
        part += __shfl_xor_sync(((1U << Shares) - 1) << (i * Shares % 32), part, step);
      return part;
    };
    if (wants_energy) energy = {total(energy.pair), 0, total(energy.virial)};
    return {total(own.x), total(own.y), total(own.z)};
#else
    if (wants_energy) {
      forces.for_each_pair(atoms, i, [&](uint32_t, const PairLaw& law, vec3, float inverse) {
        energy.add_pair(law, inverse);
      });
    }
    return wide_pair_force(forces, atoms, i);
#endif
  }

  CORPUSCLE_HD AtomSpot moved(const MdAtoms& atoms, uint32_t i, vec3& velocity,
                              uint32_t& events) const {
    const AtomSpot from = atoms.spots[i];
    if (!(drift.dt * drift.dt * glm::dot(velocity, velocity) <=
          drift.longest_move * drift.longest_move)) {
      velocity *=
          static_cast<float>(drift.longest_move / (drift.dt * glm::length(dvec3(velocity))));
      if (!drift.may_shorten || !(glm::dot(velocity, velocity) > 0)) {
        events |= MdEvents::runaway;
        return from;
      }
    }
    const vec3 parts = drift.dt * velocity / atoms.part;
    const ivec3 move(rintf(parts.x), rintf(parts.y), rintf(parts.z));
    const AtomSpot to{from.x + move.x, from.y + move.y, from.z + move.z, from.type};
    const ivec3 laps((int64_t{from.x} + move.x) >> 32, (int64_t{from.y} + move.y) >> 32,
                     (int64_t{from.z} + move.z) >> 32);
    if (laps != ivec3(0)) atoms.images[atoms.ranks[i]] += laps;
    const vec3 stray = atoms.between(atoms.homes[i], to);
    if (glm::dot(stray, stray) >= drift.half_skin * drift.half_skin)
      events |= MdEvents::stale_lists;
    return to;
  }
};

}  // namespace corpuscle::md
