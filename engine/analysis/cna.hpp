// Common neighbour analysis, in the adaptive form of Stukowski (2012).
#pragma once

#include "analysis/crystal_structures.hpp"
#include "analysis/kernel.hpp"
#include "neighbours/nearest_neighbours.hpp"

namespace corpuscle::analysis {

struct CommonNeighbours {
  neighbours::NeighbourSearch search;
  float cutoff;  ///< or 0 for each particle's own
  float* structures;

  CORPUSCLE_HD void operator()(size_t slot) const {
    const neighbours::NearestNeighbours<15> nearest(search, slot, cutoff > 0 ? 15 : 14);
    vec3 offsets[14];
    float twelve = 0;
    float fourteen = 0;
    int within = nearest.size() == 15 && glm::length(nearest[14].offset) <= cutoff ? 1 : 0;
    for (int k = 0; k < 14; ++k) {
      offsets[k] = k < nearest.size() ? nearest[k].offset : vec3(0);
      const float length = glm::length(offsets[k]);
      if (k < 12) twelve += length / 12;
      fourteen += length * (k < 8 ? 1.15470054F : 1) / 14;
      if (k < nearest.size() && length <= cutoff) ++within;
    }
    constexpr float beyond_shell = 1.20710678F;
    Crystal found = Crystal::other;
    if (cutoff > 0 ? within == 12 : nearest.size() >= 12)
      found = classify<12>(offsets, cutoff > 0 ? cutoff : beyond_shell * twelve);
    if (found == Crystal::other && (cutoff > 0 ? within == 14 : nearest.size() >= 14))
      found = classify<14>(offsets, cutoff > 0 ? cutoff : beyond_shell * fourteen);
    structures[search.points[slot].index] = static_cast<float>(found);
  }

  /// The CNA signature, such as 421: the common neighbours, the bonds among them, and the longest
  /// chain of those bonds. It is 0 for many signatures that no structure has. `bonds` has a bit for
  /// each bond of each neighbour.
  CORPUSCLE_HD static int signature(const uint32_t* bonds, uint32_t common) {
    const int count = static_cast<int>(count_bits(common));
    if (count < 4 || count > 6) return 0;
    int ends = 0;
    int most_ends = 0;
    for (uint32_t left = common; left != 0;) {
      int joined_ends = 0;
      for (uint32_t open = left & (0 - left); open != 0;) {
        const int member = lowest_bit(open);
        left &= ~(1U << member);
        joined_ends += count_bits(bonds[member] & common);
        open = (open | bonds[member]) & left;
      }
      ends += joined_ends;
      most_ends = glm::max(most_ends, joined_ends);
    }
    return 100 * count + 5 * ends + most_ends / 2;
  }

  template <int Count>
  CORPUSCLE_HD static Crystal classify(const vec3* offsets, float longest_bond) {
    uint32_t bonds[Count] = {};
    CORPUSCLE_UNROLL
    for (int a = 0; a < Count; ++a) {
      CORPUSCLE_UNROLL
      for (int b = 0; b < a; ++b) {
        const vec3 apart = offsets[a] - offsets[b];
        const uint32_t is_bond = glm::dot(apart, apart) <= longest_bond * longest_bond ? 1 : 0;
        bonds[a] |= is_bond << b;
        bonds[b] |= is_bond << a;
      }
    }
    // A hexadecimal digit counts each of 421, 422, 555, 444 and 666.
    uint32_t counts = 0;
    for (int k = 0; k < Count; ++k) {
      const int found = signature(bonds, bonds[k]);
      const uint32_t digit = found == 421   ? 0x10000
                             : found == 422 ? 0x1000
                             : found == 555 ? 0x100
                             : found == 444 ? 0x10
                             : found == 666 ? 0x1
                                            : 0;
      if (digit == 0) return Crystal::other;
      counts += digit;
    }
    return counts == 0xc0000   ? Crystal::fcc
           : counts == 0x66000 ? Crystal::hcp
           : counts == 0xc00   ? Crystal::ico
           : counts == 0x68    ? Crystal::bcc
                               : Crystal::other;
  }
};

template <class Loops>
void provide_cna(Backend& backend) {
  provide_kernels<Loops, CommonNeighbours>(backend);
}

}  // namespace corpuscle::analysis
