// Sorts the atoms and builds their lists, if they are stale, without a word from the host.
#pragma once

#include "md/atoms.hpp"

namespace corpuscle::md {

/// `Shares` is that of the atoms.
template <uint32_t Shares>
struct BuildLists {
  static constexpr int blocks_a_processor = 4;

  MdAtoms atoms;
  MdBins bins;
  float reach;
  uint32_t* bin_counts;  ///< This and the next are 0 before and after a build.
  uint32_t* group_counts;
  uint32_t group;  ///< The number of bins in a group.
  uint32_t* tickets;
  uint32_t* binned_ranks;
  AtomVector* spare_velocities;

  template <class ThreadGrid>
  CORPUSCLE_HD void operator()(const ThreadGrid& thread_grid) const {
    // Neither changes before the grid of threads first meets.
    if (atoms.status->has_halted() || atoms.status->is_stale == 0) return;
    thread_grid.for_each(atoms.count, [&](uint32_t i) {
      tickets[i] = add_atomically(bin_counts[bins.index(atoms.spots[i])], 1);
    });
    if (thread_grid.leads()) {
      atoms.status->is_stale = 0;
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

  /// By rank within its bin, so that the order does not depend on which thread came first.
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

  CORPUSCLE_HD void list_neighbours(uint32_t atom, uint32_t share) const {
    const AtomSpot own = atoms.homes[atom];
    const uint32_t rank = tickets[atom];
    const uint32_t first_bond = atoms.bond_starts != nullptr ? atoms.bond_starts[rank] : 0;
    const uint32_t last_bond = atoms.bond_starts != nullptr ? atoms.bond_starts[rank + 1] : 0;
    Quad* list = atoms.list(atom * Shares + share);
    Quad quad{};
    uint32_t count = 0;
    const auto add = [&](uint32_t other) {
      quad = {{quad.atoms[1], quad.atoms[2], quad.atoms[3], other}};
      ++count;
      if (count % 4 == 0 && count / 4 <= atoms.most_quads)
        list[(count / 4 - 1) * MdAtoms::tile] = quad;
    };
    bins.for_each_run(own, reach, [&](uint32_t begin, uint32_t end) {
      // Tests come in blocks, free of branches, and only those that pass cost more.
      for (begin += (share - begin) & (Shares - 1); begin < end; begin += 32 * Shares) {
        const uint32_t left = (end - begin + Shares - 1) / Shares;
        const uint32_t tested = left < 32 ? left : 32;
        uint32_t near = 0;
        // Four at a time, of which the last may lie just beyond the run, or the array's atoms
        for (uint32_t first = 0; first < tested; first += 4) {
          uint32_t four = 0;
          for (uint32_t k = 0; k < 4; ++k) {
            const vec3 offset = atoms.between(own, atoms.homes[begin + (first + k) * Shares]);
            four |= glm::dot(offset, offset) < reach * reach ? 1U << k : 0;
          }
          near |= four << first;
        }
        near &= 0xffffffff >> (32 - tested);
        for (; near != 0; near &= near - 1) {
          const uint32_t other = begin + lowest_bit(near) * Shares;
          bool is_excluded = other == atom;
          for (uint32_t k = first_bond; k < last_bond; ++k)
            is_excluded = is_excluded || atoms.bond_ends[k].rank == tickets[other];
          if (!is_excluded) add(other);
        }
      }
    });
    for (uint32_t spare = -count % 4; spare > 0; --spare) add(atom);
    atoms.quad_counts[atom * Shares + share] = count / 4;
    if (count / 4 > atoms.most_quads) exchange_atomically(atoms.status->needed_quads, count / 4);
  }

  CORPUSCLE_HD static uint32_t lowest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __ffs(static_cast<int>(bits)) - 1;
#else
    return __builtin_ctz(bits);
#endif
  }
};

}  // namespace corpuscle::md
