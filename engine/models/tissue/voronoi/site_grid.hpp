// The points of a tissue, sorted into bins, and the search for those near one of them.
#pragma once

#include <algorithm>
#include <bit>

#include "compute/buffer.hpp"
#include "tissue/faults.hpp"

namespace corpuscle::tissue {

struct alignas(16) SortedSite {
  Site site;
  uint32_t rank;
};

struct SiteGrid {
  ShearedTorus torus;
  glm::uvec3 counts;
  const uint32_t* starts;
  const SortedSite* sites;  ///< by slot
  TessellationFault* fault;

  CORPUSCLE_HD uint32_t bin_of(Site site) const {
    const glm::uvec3 bin(glm::u64vec3(site) * glm::u64vec3(counts) >> uint64_t{32});
    return (bin.z * counts.y + bin.y) * counts.x + bin.x;
  }

  /// Calls `visit(slot, offset)` for every point and image in the bins that are within reach of a
  /// point, and so for that point too. The order depends on nothing but the points. Threads that
  /// share the work each take every `stride`th row of bins.
  template <class Visit>
  CORPUSCLE_HD void for_each_near(Site own, float reach, Visit visit, int first_row = 0,
                                  int stride = 1) const {
    const Parts span(torus.to_parts(vec3(reach)));
    const BinRun along_y(own.y, span.y, counts.y);
    const BinRun along_z(own.z, span.z, counts.z);
    for (int number = first_row; number < along_y.count * along_z.count; number += stride) {
      const glm::ivec2 y = along_y.bin_and_image(number % along_y.count);
      const glm::ivec2 z = along_z.bin_and_image(number / along_y.count);
      const uint32_t* row = starts + (z.x * counts.y + y.x) * counts.x;
      const int64_t own_y = own.y - y.y * (whole + 1);
      const int64_t own_z = own.z - z.y * (whole + 1);
      const int64_t middle = own.x - static_cast<uint32_t>(y.y) * torus.shift();
      for (int64_t low = middle - span.x; low <= middle + span.x; low = (low | whole) + 1) {
        const int64_t high = glm::min(middle + span.x, low | whole);
        const int64_t own_x = middle - (low & ~whole);
        const uint32_t end = row[((high & whole) * counts.x >> 32) + 1];
        for (uint32_t slot = row[(low & whole) * counts.x >> 32]; slot < end; ++slot) {
          const Site other = sites[slot].site;
          visit(slot, torus.vector(vec3(other.x - own_x, other.y - own_y, other.z - own_z)));
        }
      }
    }
  }

 private:
  static constexpr int64_t whole = UINT32_MAX;

  /// The bins along one axis that lie within a span of a point, through any number of images.
  struct BinRun {
    int bins;
    int first;
    int count;

    CORPUSCLE_HD BinRun(int64_t own, int64_t span, uint32_t all)
        : bins(static_cast<int>(all)),
          first(static_cast<int>((own - span) * bins >> 32)),
          count(static_cast<int>((own + span) * bins >> 32) - first + 1) {}

    CORPUSCLE_HD glm::ivec2 bin_and_image(int k) const {
      const int bin = first + k;
      const int image = bin < 0 ? (bin + 1) / bins - 1 : bin < bins ? 0 : bin / bins;
      return {bin - image * bins, image};
    }
  };
};

template <class Loops>
class SiteSorter {
 public:
  SiteSorter(Device& device, Loops& loops) : device_(device), loops_(loops) {}

  /// The grid lasts until the next call. A bin that is too full latches the fault, with a rank.
  SiteGrid sort(std::span<const CellState> all, const TissueBox& box, double spacing,
                TessellationFault* fault) {
    const size_t count = all.size();
    // A colony may fill little of its box.
    const double side = std::max(spacing, box.spacing(4 * count));
    const glm::uvec3 counts(glm::clamp(box.sides / side, 1.0, static_cast<double>(count)));
    const uint32_t bins = counts.x * counts.y * counts.z;
    uint32_t* starts = starts_.resize(bins + 1);
    SortedSite* sites = sites_.resize(count);
    const SiteGrid grid{ShearedTorus(box), counts, starts, sites, fault};
    const CellState* cells = all.data();
    uint64_t* entries = entries_.resize(2 * count);
    uint64_t* sorted = entries + count;
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t rank) {
      entries[rank] = uint64_t{grid.bin_of(cells[rank].site())} << 32 | rank;
    });
    loops_.sort_by_upper_half(entries, sorted, count, bins);
    loops_.for_each(count + 1, [=] CORPUSCLE_HD(size_t slot) {
      const uint32_t bin = slot < count ? sorted[slot] >> 32 : bins;
      for (uint32_t each = slot == 0 ? 0 : (sorted[slot - 1] >> 32) + 1; each <= bin; ++each)
        starts[each] = slot;
      if (slot == count) return;
      const auto rank = static_cast<uint32_t>(sorted[slot]);
      sites[slot] = {cells[rank].site(), rank};
      if (slot + most_in_a_bin < count && sorted[slot + most_in_a_bin] >> 32 == bin)
        fault->latch(TessellationFault::crowded, rank);
    });
    return grid;
  }

 private:
  Device& device_;
  Loops& loops_;
  Buffer<uint64_t> entries_{device_};
  Buffer<uint32_t> starts_{device_};
  Buffer<SortedSite> sites_{device_};
};

}  // namespace corpuscle::tissue
