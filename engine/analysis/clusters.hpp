// Sets of particles that are joined by short distances or by bonds.
#pragma once

#include <bit>

#include "analysis/periodic_union_find.hpp"
#include "base/progress.hpp"
#include "compute/atomics.hpp"
#include "compute/backend.hpp"
#include "data/frame.hpp"
#include "neighbours/neighbour_search.hpp"

namespace corpuscle::analysis {

class ClusterFinder {
 public:
  virtual ~ClusterFinder() = default;
  /// The search is over the chosen particles. Adds the column `cluster`, the table `clusters`, and
  /// the scalars `clusters` and `largest`. `bonds` join the particles if they are given, and
  /// otherwise distances up to `cutoff` do. Clusters of under `min_size` members are left out, and
  /// those get the number 0.
  virtual void find(Frame& frame, const neighbours::NeighbourSearch& search, float cutoff,
                    const Array<Bond>* bonds, uint32_t min_size, const Progress& progress) = 0;
};

/// Sums over a cluster's members, of their unwrapped offsets from its root.
struct ClusterSums {
  double mass;
  dvec3 moment;
  double squares;
  uint32_t lowest_index;
};

/// Arrays in the back end's memory. Members are named by their slots in the neighbour search, and a
/// cluster by the slot of its root.
struct ClusterArrays {
  neighbours::NeighbourSearch search;
  PeriodicUnionFind sets;
  uint32_t* loops;    ///< by cluster, three flags: whether it meets its own image along each axis
  uint64_t* members;  ///< a cluster in the upper half and a member in the lower, in order
  uint32_t* begins;   ///< by cluster, where its members start
  uint32_t* ends;
  ClusterSums* sums;  ///< by place among `members`; at a cluster's first, those of the whole

  CORPUSCLE_HD void join(uint32_t a, uint32_t b, ivec3 image) const {
    note_loops(a, sets.join(a, b, image));
  }
  CORPUSCLE_HD void note_loops(uint32_t slot, uint32_t axes) const {
    // Each axis has a word of its own, so threads that meet there all write the same.
    for (uint32_t axis = 0; axis < 3; ++axis) {
      if ((axes >> axis & 1) != 0 && peek(loops[3 * slot + axis]) == 0)
        exchange_atomically(loops[3 * slot + axis], 1);
    }
  }
  CORPUSCLE_HD uint32_t cluster_at(size_t place) const { return members[place] >> 32; }
  CORPUSCLE_HD uint32_t member_at(size_t place) const {
    return static_cast<uint32_t>(members[place]);
  }
};

struct ClusterTableColumns {
  double* columns[7];
};

/// Its functions are public because CUDA compiles a loop's body only in a public function.
template <class Loops>
class ClusterFinderOn final : public ClusterFinder {
 public:
  explicit ClusterFinderOn(Device& device) : device_(device) {}

  void find(Frame& frame, const neighbours::NeighbourSearch& search, float cutoff,
            const Array<Bond>* bonds, uint32_t min_size, const Progress& progress) override {
    const size_t count = search.count;
    const ClusterArrays arrays{search,
                               {links_.resize(count)},
                               loop_flags_.resize(3 * count),
                               members_.resize(count),
                               begins_.resize(count),
                               ends_.resize(count),
                               sums_.resize(count)};
    size_t clusters = 0;
    if (count > 0) {
      start_sets(arrays);
      bonds != nullptr ? join_bonded(arrays, *bonds, frame.count())
                       : join_near(arrays, cutoff, progress);
      group_members(arrays);
      sum_members(arrays, frame.column("mass")->values.on(device_).data());
      clusters = order_clusters(arrays, min_size);
    }
    write_table(arrays, clusters, frame);
    write_column(arrays, frame);
  }

  void start_sets(const ClusterArrays& arrays) {
    loops_.for_each(arrays.search.count, [=] CORPUSCLE_HD(size_t slot) {
      arrays.sets.start_set(slot);
      for (int axis = 0; axis < 3; ++axis) arrays.loops[3 * slot + axis] = 0;
    });
  }

  void join_near(const ClusterArrays& arrays, float cutoff, const Progress& progress) {
    loops_.for_each_slowly(
        arrays.search.count,
        [=] CORPUSCLE_HD(size_t slot) {
          arrays.search.for_each_near(
              arrays.search.points[slot].position, cutoff * cutoff, slot,
              [&](const neighbours::Neighbour& other) {
                if (other.slot < slot || (other.slot == slot && other.image != ivec3(0)))
                  arrays.join(slot, other.slot, other.image);
              });
        },
        progress);
  }

  /// A bond joins the nearest images of its ends.
  void join_bonded(const ClusterArrays& arrays, const Array<Bond>& all, size_t particles) {
    constexpr uint32_t unchosen = UINT32_MAX;
    uint32_t* slots = numbers_.resize(particles);
    const neighbours::SearchPoint* points = arrays.search.points;
    const Bond* bonds = all.on(device_).data();
    loops_.for_each(particles, [=] CORPUSCLE_HD(size_t i) { slots[i] = unchosen; });
    loops_.for_each(arrays.search.count,
                    [=] CORPUSCLE_HD(size_t slot) { slots[points[slot].index] = slot; });
    loops_.for_each(all.size(), [=] CORPUSCLE_HD(size_t k) {
      const uint32_t a = slots[bonds[k].first];
      const uint32_t b = slots[bonds[k].second];
      if (a == unchosen || b == unchosen) return;
      arrays.join(
          a, b,
          glm::round(arrays.search.to_fractions * dvec3(points[a].position - points[b].position)));
    });
  }

  void group_members(const ClusterArrays& arrays) {
    const uint32_t count = arrays.search.count;
    uint64_t* unsorted = keys_.resize(2 * size_t{count});
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t slot) {
      const uint32_t root = arrays.sets.find(slot).parent;
      unsorted[slot] = uint64_t{root} << 32 | slot;
      uint32_t* own = arrays.loops + 3 * slot;
      arrays.note_loops(root, peek(own[0]) | peek(own[1]) << 1 | peek(own[2]) << 2);
    });
    loops_.sort_by_upper_half(unsorted, arrays.members, count, count);
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t place) {
      const uint32_t cluster = arrays.cluster_at(place);
      if (place == 0 || arrays.cluster_at(place - 1) != cluster) arrays.begins[cluster] = place;
      if (place + 1 == count || arrays.cluster_at(place + 1) != cluster)
        arrays.ends[cluster] = place + 1;
    });
  }

  /// Sums each cluster in a fixed order, so that results repeat bit for bit.
  void sum_members(const ClusterArrays& arrays, const float* masses) {
    const size_t count = arrays.search.count;
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t place) {
      const uint32_t cluster = arrays.cluster_at(place);
      const neighbours::SearchPoint point = arrays.search.points[arrays.member_at(place)];
      ivec3 image = arrays.sets.find(arrays.member_at(place)).image;
      // Along an axis where a cluster has no end, it cannot be unwrapped.
      for (int axis = 0; axis < 3; ++axis)
        image[axis] *= arrays.loops[3 * cluster + axis] == 0 ? 1 : 0;
      const dvec3 offset = dvec3(point.position) - dvec3(arrays.search.points[cluster].position) +
                           arrays.search.edges * dvec3(image);
      // Particles without mass count alike, and only where a cluster has no others.
      const double mass = masses[point.index] > 0 ? masses[point.index] : 1e-100;
      arrays.sums[place] = {mass, mass * offset, mass * glm::dot(offset, offset), point.index};
    });
    // Each round adds up to 16 of the last round's partial sums, which lie `step` apart.
    constexpr size_t fan = 16;
    for (size_t step = 1; step < count; step *= fan) {
      loops_.for_each(count, [=] CORPUSCLE_HD(size_t place) {
        const uint32_t cluster = arrays.cluster_at(place);
        if (place % (fan * step) != 0 && place != arrays.begins[cluster]) return;
        ClusterSums sum = arrays.sums[place];
        for (size_t next = place - place % step + step;
             next < arrays.ends[cluster] && next % (fan * step) != 0; next += step) {
          const ClusterSums part = arrays.sums[next];
          sum = {sum.mass + part.mass, sum.moment + part.moment, sum.squares + part.squares,
                 glm::min(sum.lowest_index, part.lowest_index)};
        }
        arrays.sums[place] = sum;
      });
    }
  }

  /// Lists the clusters in `order_`, the largest first, and those of one size by their first
  /// particles. Gives their number. Those that are too small are not listed.
  size_t order_clusters(const ClusterArrays& arrays, uint32_t min_size) {
    const size_t count = arrays.search.count;
    uint32_t* roots_so_far = numbers_.resize(count);
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t slot) {
      const bool is_root = arrays.sets.find(slot).parent == slot;
      roots_so_far[slot] = is_root && arrays.ends[slot] - arrays.begins[slot] >= min_size ? 1 : 0;
    });
    loops_.running_sum(roots_so_far, count);
    const size_t clusters = loops_.fetch(roots_so_far + count - 1);
    if (clusters == 0) return 0;
    uint64_t* keys = keys_.data();
    uint32_t* roots = order_.resize(2 * count) + count;
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t slot) {
      const uint32_t before = slot == 0 ? 0 : roots_so_far[slot - 1];
      if (roots_so_far[slot] == before) return;
      const uint32_t begin = arrays.begins[slot];
      keys[before] =
          uint64_t{count - (arrays.ends[slot] - begin)} << 32 | arrays.sums[begin].lowest_index;
      roots[before] = slot;
    });
    loops_.sort_pairs(keys, keys + count, roots, order_.data(), clusters,
                      32 + std::bit_width(count));
    return clusters;
  }

  /// It leaves each cluster's number in `numbers_`, and 0 for one that is not listed.
  void write_table(const ClusterArrays& arrays, size_t clusters, Frame& frame) {
    std::vector<Buffer<double>> buffers;
    ClusterTableColumns table{};
    for (double*& column : table.columns) column = buffers.emplace_back(device_).resize(clusters);
    const uint32_t* order = order_.data();
    uint32_t* numbers = numbers_.data();
    const dvec3 origin = frame.origin;
    loops_.for_each(arrays.search.count, [=] CORPUSCLE_HD(size_t slot) { numbers[slot] = 0; });
    loops_.for_each(clusters, [=] CORPUSCLE_HD(size_t row) {
      const uint32_t cluster = order[row];
      numbers[cluster] = row + 1;
      const ClusterSums sums = arrays.sums[arrays.begins[cluster]];
      const dvec3 mean = sums.moment / sums.mass;
      const dvec3 centre =
          origin + arrays.search.wrapped(dvec3(arrays.search.points[cluster].position) + mean);
      table.columns[0][row] = numbers[cluster];
      table.columns[1][row] = arrays.ends[cluster] - arrays.begins[cluster];
      for (int axis = 0; axis < 3; ++axis) table.columns[2 + axis][row] = centre[axis];
      table.columns[5][row] = sqrt(fmax(sums.squares / sums.mass - glm::dot(mean, mean), 0.0));
      table.columns[6][row] = sums.mass > 1e-50 ? sums.mass : 0;  // less is of massless members
    });
    frame.scalars["clusters"] = static_cast<double>(clusters);
    frame.scalars["largest"] = clusters > 0 ? loops_.fetch(table.columns[1]) : 0;
    DataTable& made = frame.tables["clusters"] = {.chart = {DataTable::Chart::Shape::bars}};
    for (const char* name : {"cluster", "size", "x", "y", "z", "gyration", "mass"}) {
      const size_t place = made.columns.size();
      made.columns.push_back({name, Array(std::move(buffers[place])),
                              place < 2 || place == 6 ? Dimension::none : Dimension::length});
    }
  }

  void write_column(const ClusterArrays& arrays, Frame& frame) {
    Buffer<float> rounded(device_);
    Buffer<int32_t> exact(device_);
    float* floats = rounded.resize(frame.count());
    int32_t* integers = exact.resize(frame.count());
    const uint32_t* numbers = numbers_.data();
    loops_.for_each(frame.count(), [=] CORPUSCLE_HD(size_t i) { floats[i] = integers[i] = 0; });
    loops_.for_each(arrays.search.count, [=] CORPUSCLE_HD(size_t place) {
      const uint32_t i = arrays.search.points[arrays.member_at(place)].index;
      floats[i] = integers[i] = numbers[arrays.cluster_at(place)];
    });
    loops_.finish("finding clusters");
    frame.columns["cluster"] = {Array(std::move(rounded)), 1, Array(std::move(exact)),
                                ColumnKind::category};
  }

 private:
  Device& device_;
  Loops loops_{device_};
  Buffer<uint64_t> links_{device_};
  Buffer<uint32_t> loop_flags_{device_};
  Buffer<uint64_t> members_{device_};
  Buffer<uint32_t> begins_{device_};
  Buffer<uint32_t> ends_{device_};
  Buffer<ClusterSums> sums_{device_};
  Buffer<uint64_t> keys_{device_};
  Buffer<uint32_t> order_{device_};
  Buffer<uint32_t> numbers_{device_};
};

template <class Loops>
void provide_clusters(Backend& backend) {
  backend.provide<ClusterFinder, ClusterFinderOn<Loops>>();
}

}  // namespace corpuscle::analysis
