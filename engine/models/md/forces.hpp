// Lennard-Jones pairs and harmonic bonds, by LAMMPS's conventions. Each atom sums its own.
#pragma once

#include "compute/fast_math.hpp"
#include "md/atoms.hpp"

namespace corpuscle::md {

struct alignas(16) PairLaw {
  float sigma_squared;
  float epsilon24;
  float shift;  ///< the energy at the cutoff, or 0
  float padding = 0;

  CORPUSCLE_HD static float sixth(float squared_sigma, float inverse_squared) {
    const float ratio = squared_sigma * inverse_squared;
    return ratio * ratio * ratio;
  }
  /// The repulsion times the distance.
  CORPUSCLE_HD static float virial(float epsilon_times_24, float power) {
    return epsilon_times_24 * power * (2 * power - 1);
  }
  CORPUSCLE_HD float virial(float inverse_squared) const {
    return virial(epsilon24, sixth(sigma_squared, inverse_squared));
  }
  CORPUSCLE_HD float energy(float inverse_squared) const {
    const float power = sixth(sigma_squared, inverse_squared);
    return epsilon24 * (1.0F / 6) * power * (power - 1) - shift;
  }
};

/// An atom's half of its pairs and bonds.
struct AtomEnergy {
  float pair = 0;
  float bond = 0;
  float virial = 0;

  /// `inverse_squared` is 0 beyond the cutoff.
  CORPUSCLE_HD void add_pair(const PairLaw& law, float inverse_squared) {
    pair += inverse_squared > 0 ? 0.5F * law.energy(inverse_squared) : 0;
    virial += 0.5F * law.virial(inverse_squared);
  }
};

/// A pull, as a spring on each of its atoms, so that no step needs their centre. While the atoms
/// move together, the springs add up to the one on their centre of mass.
struct Tethers {
  struct Tether {
    AtomSpot start;   ///< where the atom was when its spring had the pull's stretch
    float stiffness;  ///< 0 for an atom that is not pulled
  };

  const Tether* by_rank = nullptr;  ///< null while nothing is pulled
  vec3 stretch{0};
  float longest = 0;

  CORPUSCLE_HD vec3 force(const MdAtoms& atoms, uint32_t atom) const {
    const Tether tether = by_rank[atoms.ranks[atom]];
    if (tether.stiffness == 0) return vec3(0);
    const vec3 now = stretch - atoms.between(tether.start, atoms.spots[atom]);
    const float length = glm::length(now);
    return tether.stiffness * (length > longest ? longest / length : 1) * now;
  }
};

struct MdForces {
  uint32_t types;
  PairLaw only_pair;  ///< used instead of `pairs` if there is one type
  const PairLaw* pairs;
  const vec2* bonds;
  float cutoff_squared;

  /// Calls `visit` with each neighbour, its PairLaw, the vector to it, and 1 / r², which is 0
  /// beyond the cutoff.
  template <bool OneType, class Visit>
  CORPUSCLE_HD void for_each_in_list(const MdAtoms& atoms, uint32_t atom, uint32_t which,
                                     Visit visit) const {
    const AtomSpot own = atoms.spots[atom];
    const Quad* list = atoms.list(which);
    const uint32_t quads = atoms.quad_counts[which];
    Quad next = quads > 0 ? Quad::streamed(list) : Quad{};
    for (uint32_t k = 0; k < quads; ++k) {
      const Quad quad = next;
      if (k + 1 < quads) next = Quad::streamed(list + (k + 1) * MdAtoms::tile);
      // All four loads are issued before any is used, so that their latencies overlap.
      const AtomSpot spots[] = {atoms.spots[quad.atoms[0]], atoms.spots[quad.atoms[1]],
                                atoms.spots[quad.atoms[2]], atoms.spots[quad.atoms[3]]};
      for (int j = 0; j < 4; ++j) {
        const uint32_t other = quad.atoms[j];
        const AtomSpot spot = spots[j];
        const vec3 offset = atoms.between(own, spot);
        const float squared = glm::dot(offset, offset);
        const float inverse = reciprocal(squared);
        visit(other, OneType ? only_pair : pairs[own.type * types + spot.type], offset,
              squared < cutoff_squared && other != atom ? inverse : 0);
      }
    }
  }

  template <class Visit>
  CORPUSCLE_HD void for_each_pair(const MdAtoms& atoms, uint32_t atom, Visit visit) const {
    for (uint32_t share = 0; share < atoms.shares; ++share)
      for_each_in_list<false>(atoms, atom, atom * atoms.shares + share, visit);
  }

  /// Calls `visit` with each bonded atom's rank, the vector to it, the bond's length r, K, and r -
  /// r₀.
  template <class Visit>
  CORPUSCLE_HD void for_each_bond(const MdAtoms& atoms, uint32_t atom, Visit visit) const {
    if (atoms.bond_starts == nullptr) return;
    const uint32_t rank = atoms.ranks[atom];
    for (uint32_t k = atoms.bond_starts[rank]; k < atoms.bond_starts[rank + 1]; ++k) {
      const BondEnd end = atoms.bond_ends[k];
      const vec3 offset = atoms.between(atoms.spots[atom], atoms.spots[atoms.places[end.rank]]);
      const float length = glm::length(offset);
      visit(end.rank, offset, length, bonds[end.type].x, length - bonds[end.type].y);
    }
  }

  /// The force on an atom from the neighbours in one of its lists.
  template <bool OneType, bool WithEnergy>
  CORPUSCLE_HD vec3 pair_force(const MdAtoms& atoms, uint32_t atom, uint32_t which,
                               AtomEnergy& energy) const {
    vec3 sum(0);
    for_each_in_list<OneType>(atoms, atom, which,
                              [&](uint32_t, const PairLaw& law, vec3 offset, float inverse) {
                                sum -= law.virial(inverse) * inverse * offset;
                                if constexpr (WithEnergy) energy.add_pair(law, inverse);
                              });
    return sum;
  }

  CORPUSCLE_HD vec3 bond_force(const MdAtoms& atoms, uint32_t atom, AtomEnergy& energy,
                               uint32_t& events) const {
    vec3 sum(0);
    for_each_bond(atoms, atom, [&](uint32_t, vec3 offset, float length, float k, float stretch) {
      sum += 2 * k * stretch / length * offset;
      energy.bond += 0.5F * k * stretch * stretch;
      energy.virial -= k * stretch * length;
      // Any longer, and another image would soon be nearer.
      if (glm::any(glm::greaterThan(glm::abs(offset), 0.45F * 0x1p32F * atoms.part)))
        events |= MdEvents::torn_bond;
    });
    return sum;
  }
};

/// The CPU's pair force, eight entries at a time.
vec3 wide_pair_force(const MdForces& forces, const MdAtoms& atoms, uint32_t atom);

}  // namespace corpuscle::md
