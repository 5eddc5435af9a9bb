// Sorts points into bins, and builds all their rings.
#pragma once

#include <algorithm>
#include <bit>

#include "compute/buffer.hpp"
#include "tissue/faults.hpp"

namespace corpuscle::tissue {

struct BuildRings {
  static constexpr int most_block_threads = 768;

  RingView view;
  RingMaker maker;
  uint32_t count;

  template <class ThreadGrid>
  CORPUSCLE_HD void operator()(const ThreadGrid& thread_grid) const {
    thread_grid.for_each_in_lane_groups(count, [&](uint32_t cell) {
      maker.make<typename ThreadGrid::LaneGroup>(view, cell, [](const uint32_t*, uint32_t) {});
    });
  }
};

/// Its cells are in the order of their bins. A cell's rank is its place in the input.
template <class Loops, class ThreadGrid>
class Tessellation {
 public:
  struct Status {
    TessellationFault fault;
    uint32_t used;
  };

  Tessellation(Device& device, Loops& loops) : device_(device), loops_(loops) {}

  /// `spot_of(rank)` runs in the back end. Throws BadCells.
  template <class SpotOf>
  void build(size_t count, dvec2 box, SpotOf spot_of) {
    check_box({dvec3(box, 0)}, count);
    box_ = box;
    count_ = count;
    const double spacing = std::sqrt(box.x * box.y / static_cast<double>(count));
    const glm::uvec2 counts(glm::clamp(box / spacing, 1.0, static_cast<double>(count)));
    const uint32_t bin_count = counts.x * counts.y;
    uint32_t* starts = starts_.resize(bin_count + 1);
    const Bins bins = bins_ = {counts, starts, static_cast<float>(spacing), 0};

    // The rings of a tessellation have 6 entries a cell, and at least 3 each. So those that leave
    // home have at most 4.5 a cell, of which there is room for two sets and a little.
    uint32_t* keys = neighbours_.resize((RingMaker::home + 10) * count + 256);
    uint32_t* sorted_keys = keys + count;
    uint32_t* unsorted = keys + 2 * count;
    uint32_t* ranks = ranks_.resize(count);
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) {
      keys[i] = bins.of(spot_of(i));
      unsorted[i] = i;
    });
    loops_.sort_pairs(keys, sorted_keys, unsorted, ranks, count, std::bit_width(bin_count));
    Spot* spots = spots_.resize(count);
    Ring* rings = rings_.resize(count);
    Status* status = status_.resize(1);
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) {
      spots[i] = spot_of(ranks[i]);
      rings[i] = {0, 0};
      if (i == 0) *status = {{}, static_cast<uint32_t>(RingMaker::home * count)};
    });
    loops_.for_each(bin_count + 1, [=] CORPUSCLE_HD(size_t bin) {
      uint32_t low = 0;
      for (uint32_t high = count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        sorted_keys[middle] < bin ? low = middle + 1 : high = middle;
      }
      starts[bin] = low;
      if (low + most_in_a_bin < count && sorted_keys[low + most_in_a_bin] == bin)
        status->fault.latch(TessellationFault::crowded, low);
    });
    ThreadGrid::run(count * ThreadGrid::LaneGroup::lanes, BuildRings{view(), maker(0), count_});
    const Status built = loops_.fetch(status);
    check(built.fault);
    nearly_full_ = built.used + count / 2 + 64;
  }

  /// Throws BadCells if there is a fault.
  void check(const TessellationFault& fault) {
    if (fault.is_taken == 0) return;
    refuse_cells(fault.kind, loops_.fetch(ranks_.data() + fault.cell),
                 loops_.fetch(ranks_.data() + fault.other), box_, count_);
  }

  /// The rings in the order of the input, and without gaps.
  Rings by_rank() {
    Buffer<Spot> spot_buffer(device_);
    Buffer<Ring> ring_buffer(device_);
    Buffer<uint32_t> neighbour_buffer(device_);
    Spot* spots = spot_buffer.resize(count_);
    Ring* rings = ring_buffer.resize(count_);
    uint32_t* neighbours = neighbour_buffer.resize(6 * size_t{count_});
    uint32_t* ends = ends_.resize(count_);
    const RingView from = view();
    const uint32_t* ranks = ranks_.data();
    loops_.for_each(count_, [=] CORPUSCLE_HD(size_t i) { ends[ranks[i]] = from.rings[i].count; });
    loops_.running_sum(ends, count_);
    if (loops_.fetch(ends + count_ - 1) != 6 * count_)
      fail("The tessellation is broken: its cells do not average six neighbours.");
    loops_.for_each(count_, [=] CORPUSCLE_HD(size_t i) {
      const Ring ring = from.rings[i];
      const uint32_t first = ends[ranks[i]] - ring.count;
      spots[ranks[i]] = from.spots[i];
      rings[ranks[i]] = {first, ring.count};
      for (uint32_t k = 0; k < ring.count; ++k)
        neighbours[first + k] = ranks[from.neighbours[ring.first + k]];
    });
    loops_.finish("listing neighbours");
    return {box_,
            dvec3(0),
            Array(std::move(spot_buffer)),
            Array(std::move(ring_buffer)),
            Array(std::move(neighbour_buffer)),
            {},
            bins_.spacing};
  }

  RingView view() const { return {Torus(box_), spots_.data(), rings_.data(), neighbours_.data()}; }
  /// A RingMaker for cells that have moved by up to `slack` since they were sorted.
  RingMaker maker(float slack) const {
    return {{bins_.counts, bins_.starts, bins_.spacing, slack},
            ranks_.data(),
            &status_.data()->used,
            static_cast<uint32_t>(neighbours_.size()),
            &status_.data()->fault};
  }
  /// Once more entries of the array of neighbours are used, another round of repairs might not fit.
  uint32_t nearly_full() const { return nearly_full_; }
  float spacing() const { return bins_.spacing; }
  const uint32_t* ranks() const { return ranks_.data(); }
  Buffer<Spot>& spots() { return spots_; }

 private:
  Device& device_;
  Loops& loops_;
  dvec2 box_{0};
  uint32_t count_ = 0;
  uint32_t nearly_full_ = 0;
  Bins bins_{};
  Buffer<uint32_t> starts_{device_};
  Buffer<uint32_t> ranks_{device_};
  Buffer<Spot> spots_{device_};
  Buffer<Ring> rings_{device_};
  Buffer<uint32_t> neighbours_{device_};
  Buffer<uint32_t> ends_{device_};
  Buffer<Status> status_{device_};
};

}  // namespace corpuscle::tissue
