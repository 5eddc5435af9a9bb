// What is seen of the atoms: sums, overlaps and the pairs of g(r).
#pragma once

#include "compute/reductions.hpp"
#include "md/forces.hpp"
#include "md/system.hpp"

namespace corpuscle::md {

/// The ranks in each molecule.
struct MoleculeList {
  uint32_t count;
  const uint32_t* starts;
  const uint32_t* members;
};

CORPUSCLE_HD inline dvec3 in_boxes(const MdAtoms& atoms, uint32_t atom) {
  const AtomSpot spot = atoms.spots[atom];
  return dvec3(atoms.images[atoms.ranks[atom]]) + dvec3(spot.x, spot.y, spot.z) * 0x1p-32;
}

template <class Loops>
void sum_atoms(Loops& loops, const MdAtoms& atoms, const AtomEnergy* energies, const dvec3* origins,
               const MoleculeList& molecules, dvec3 box, MdSums* sums) {
  loops.reduce_rows(
      sums, 1, atoms.count, MdSums(),
      [=] CORPUSCLE_HD(uint32_t, size_t i) {
        const AtomEnergy energy = energies[i];
        const AtomVector own = atoms.velocities[i];
        const dvec3 velocity = own.vector();
        const dvec3 travel = (in_boxes(atoms, i) - origins[atoms.ranks[i]]) * box;
        return MdSums{energy.pair,
                      energy.bond,
                      energy.virial,
                      own.mass * glm::dot(velocity, velocity),
                      double{own.mass} * velocity,
                      travel,
                      glm::dot(travel, travel),
                      0,
                      glm::length(dvec3(atoms.forces[i].vector()))};
      },
      [] CORPUSCLE_HD(const MdSums& a, const MdSums& b) {
        return MdSums{a.pair_energy + b.pair_energy,
                      a.bond_energy + b.bond_energy,
                      a.virial + b.virial,
                      a.twice_kinetic + b.twice_kinetic,
                      a.momentum + b.momentum,
                      a.travel + b.travel,
                      a.travel_squared + b.travel_squared,
                      0,
                      fmax(a.largest_force, b.largest_force)};
      });
  if (molecules.count == 0) return;
  sum(
      loops, molecules.count,
      [=] CORPUSCLE_HD(size_t molecule) {
        const dvec3 first =
            in_boxes(atoms, atoms.places[molecules.members[molecules.starts[molecule]]]);
        dvec3 centre(0);
        double squares = 0;
        double mass = 0;
        for (uint32_t k = molecules.starts[molecule]; k < molecules.starts[molecule + 1]; ++k) {
          const uint32_t atom = atoms.places[molecules.members[k]];
          const dvec3 offset = (in_boxes(atoms, atom) - first) * box;
          const double own = atoms.velocities[atom].mass;
          centre += own * offset;
          squares += own * glm::dot(offset, offset);
          mass += own;
        }
        return squares / mass - glm::dot(centre, centre) / (mass * mass);
      },
      &sums->gyration_squared);
}

template <class Loops>
ClosestPair find_closest_pair(Loops& loops, const MdAtoms& atoms, const MdForces& forces) {
  return loops.reduce(
      atoms.count, ClosestPair(),
      [=] CORPUSCLE_HD(size_t i) {
        ClosestPair closest;
        forces.for_each_pair(
            atoms, i, [&](uint32_t other, const PairLaw& law, vec3 offset, float inverse) {
              const float sigmas = sqrtf(glm::dot(offset, offset) / law.sigma_squared);
              const bool counts = inverse > 0 && (law.epsilon24 > 0 || sigmas < 0.01F);
              if (counts && sigmas < closest.sigmas)
                closest = {sigmas, atoms.ranks[i], atoms.ranks[other]};
            });
        forces.for_each_bond(atoms, i, [&](uint32_t rank, vec3, float length, float, float) {
          if (length == 0) closest = {0, atoms.ranks[i], rank};
        });
        return closest;
      },
      [] CORPUSCLE_HD(const ClosestPair& a, const ClosestPair& b) {
        return a.sigmas < b.sigmas || (a.sigmas == b.sigmas && a.first < b.first) ? a : b;
      });
}

/// The histogram is kept so many times, so that few threads meet in one bin.
constexpr uint32_t rdf_copies = 64;

/// Bins the pair distances around `samples` atoms, whose ranks are `stride` apart, with `threads`
/// threads for each. `slack` is how far atoms may have moved since the lists were built.
template <class Loops>
void histogram_pairs(Loops& loops, const MdAtoms& atoms, const MdBins& bins, float range,
                     float slack, uint32_t samples, uint32_t stride, uint32_t first,
                     uint32_t threads, uint32_t* counts) {
  loops.for_each(rdf_copies * rdf_bins, [=] CORPUSCLE_HD(size_t i) { counts[i] = 0; });
  loops.for_each(samples * threads, [=] CORPUSCLE_HD(size_t thread) {
    const size_t k = thread / threads;
    const uint32_t atom = atoms.places[(first + k * stride) % atoms.count];
    const AtomSpot own = atoms.spots[atom];
    uint32_t* copy = counts + k * rdf_copies / samples * rdf_bins;
    bins.for_each_run(own, range + slack, [&](uint32_t begin, uint32_t end) {
      for (uint32_t other = begin + thread % threads; other < end; other += threads) {
        const auto bin = static_cast<uint32_t>(glm::length(atoms.between(own, atoms.spots[other])) *
                                               (rdf_bins / range));
        if (bin < rdf_bins && other != atom) add_atomically(copy[bin], 1);
      }
    });
  });
}

}  // namespace corpuscle::md
