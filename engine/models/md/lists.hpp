// Sorts the atoms and builds their neighbour lists, within the kernel that takes the steps.
#pragma once

#include "md/atoms.hpp"

namespace corpuscle::md {

/// The bins and the scratch memory of a build.
struct ListSorting {
  MdBins bins;
  float reach;
  uint32_t* bin_counts;  ///< This and the next are 0 before and after a build.
  uint32_t* group_counts;
  uint32_t group;  ///< The number of bins in a group.
  uint32_t* tickets;
  uint32_t* binned_ranks;
  AtomVector* spare_velocities;
};

/// `Shares` must equal MdAtoms::shares.
template <uint32_t Shares>
struct ListBuilder : ListSorting {
  const MdAtoms& atoms;

  /// It clears `events` once every thread has read them.
  template <class ThreadGrid>
  CORPUSCLE_HD void build(const ThreadGrid& thread_grid, uint32_t& events) const {
    thread_grid.for_each(atoms.count, [&](uint32_t i) {
      tickets[i] = add_atomically(bin_counts[bins.index(atoms.spots[i])], 1);
    });
    if (thread_grid.leads()) {
      events = 0;
      ++atoms.status->builds;
    }
    thread_grid.for_each_in_lane_groups(bins.size() / group, [&](uint32_t each) {
      uint32_t sum = 0;
      for (uint32_t k = typename ThreadGrid::LaneGroup().lane(); k < group;
           k += ThreadGrid::LaneGroup::lanes)
        sum += bin_counts[each * group + k];
      add_atomically(group_counts[each], sum);
    });
    thread_grid.for_each(bins.size() + 1, [&](uint32_t bin) {
      bins.starts[bin] =
          total(group_counts, bin / group) + total(bin_counts + bin / group * group, bin % group);
    });
    thread_grid.for_each(atoms.count, [&](uint32_t i) {
      const uint32_t bin = bins.index(atoms.spots[i]);
      binned_ranks[bins.starts[bin] + tickets[i]] = atoms.ranks[i];
      if (tickets[i] != 0) return;
      bin_counts[bin] = 0;
      exchange_atomically(group_counts[bin / group], 0);
    });
    thread_grid.for_each(atoms.count, [&](uint32_t i) { settle(i); });
    thread_grid.for_each(atoms.count * Shares, [&](uint32_t list) {
      const uint32_t i = list / Shares;
      list_neighbours(i, list % Shares);
      if (list % Shares != 0) return;
      atoms.spots[i] = atoms.homes[i];
      atoms.velocities[i] = spare_velocities[i];
      atoms.ranks[i] = tickets[i];
    });
  }

 private:
  CORPUSCLE_HD static uint32_t total(const uint32_t* values, uint32_t count) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; ++i) sum += values[i];
    return sum;
  }

  /// Moves an atom to its sorted place. Atoms are ordered by rank within a bin, so that the order
  /// does not depend on which thread came first.
  CORPUSCLE_HD void settle(uint32_t i) const {
    const AtomSpot spot = atoms.spots[i];
    const uint32_t rank = atoms.ranks[i];
    const uint32_t bin = bins.index(spot);
    uint32_t place = bins.starts[bin];
    for (uint32_t k = place, end = bins.starts[bin + 1]; k < end; ++k)
      place += binned_ranks[k] < rank ? 1 : 0;
    atoms.homes[place] = spot;
    spare_velocities[place] = atoms.velocities[i];
    tickets[place] = rank;
    atoms.places[rank] = place;
  }

  /// Some of 32 atoms that lie `Shares` apart, with the highest bit for the first.
  struct alignas(8) NearAtoms {
    uint32_t first;
    uint32_t bits;

    CORPUSCLE_HD void remove(uint32_t atom) {
      const uint32_t apart = atom - first;
      if (apart < 32 * Shares && apart % Shares == 0) bits &= ~(0x80000000 >> apart / Shares);
    }
    CORPUSCLE_HD uint32_t take_first() {
#ifdef __CUDA_ARCH__
      const uint32_t place = __clz(static_cast<int>(bits));
#else
      const uint32_t place = __builtin_clz(bits);
#endif
      bits ^= 0x80000000 >> place;
      return first + place * Shares;
    }
  };

  /// It tests four at a time, of which the last may lie just beyond `end`, or the array's atoms.
  CORPUSCLE_HD NearAtoms near_atoms(const AtomSpot& own, uint32_t first, uint32_t end) const {
    const uint32_t count = glm::min((end - first + Shares - 1) / Shares, 32U);
    uint32_t bits = 0;
    uint32_t tested = 0;
    for (const AtomSpot* some = atoms.homes + first; tested < count;
         tested += 4, some += 4 * Shares) {
      for (uint32_t k = 0; k < 4; ++k) {
        const vec3 way = atoms.between(own, some[k * Shares]);
        const float excess = way.x * way.x + (way.y * way.y + (way.z * way.z - reach * reach));
        bits = bits << 1 | glm::floatBitsToUint(excess) >> 31;
      }
    }
    return {first, bits >> (tested - count) << (32 - count)};
  }

  /// All tests come first, and then all entries. The threads of a GPU then keep in step through
  /// both, and write their lists side by side.
  CORPUSCLE_HD void list_neighbours(uint32_t atom, uint32_t share) const {
    constexpr uint32_t most_waiting = 24;
    const AtomSpot own = atoms.homes[atom];
    const uint32_t rank = tickets[atom];
    const uint32_t first_bond = atoms.bond_starts != nullptr ? atoms.bond_starts[rank] : 0;
    const uint32_t last_bond = atoms.bond_starts != nullptr ? atoms.bond_starts[rank + 1] : 0;
    Quad* list = atoms.list(atom * Shares + share);
    uint32_t quads = 0;
    NearAtoms waiting[most_waiting];
    uint32_t waiting_count = 0;
    const auto write_waiting = [&] {
      NearAtoms near{0, 0};
      for (uint32_t next = 0; near.bits != 0 || next < waiting_count; ++quads) {
        Quad quad;
        for (uint32_t& entry : quad.atoms) {
          if (near.bits == 0 && next < waiting_count) near = waiting[next++];
          entry = near.bits != 0 ? near.take_first() : atom;
        }
        if (quads < atoms.most_quads) list[quads * MdAtoms::tile] = quad;
      }
      waiting_count = 0;
    };
    bins.for_each_run(own, reach, [&](uint32_t begin, uint32_t end) {
      for (begin += (share - begin) & (Shares - 1); begin < end; begin += 32 * Shares) {
        NearAtoms near = near_atoms(own, begin, end);
        near.remove(atom);
        for (uint32_t k = first_bond; k < last_bond; ++k)
          near.remove(atoms.places[atoms.bond_ends[k].rank]);
        if (near.bits != 0) waiting[waiting_count++] = near;
        if (waiting_count == most_waiting) write_waiting();
      }
    });
    write_waiting();
    atoms.quad_counts[atom * Shares + share] = quads;
    if (quads > atoms.most_quads) exchange_atomically(atoms.status->has_full_list, 1);
  }
};

}  // namespace corpuscle::md
