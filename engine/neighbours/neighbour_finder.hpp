// Builds a neighbour search in a back end's memory.
#pragma once

#include <glm/vector_relational.hpp>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "compute/buffer.hpp"
#include "data/frame.hpp"
#include "neighbours/hilbert.hpp"
#include "neighbours/neighbour_search.hpp"

namespace corpuscle::neighbours {

struct PointSpread {
  double count = 0;
  dvec3 sum{0};
  dvec3 squares{0};
  BoundingBox box;

  CORPUSCLE_HD PointSpread operator+(const PointSpread& other) const {
    return {count + other.count, sum + other.sum, squares + other.squares, box.with(other.box)};
  }
};

template <class Loops>
class NeighbourFinder {
 public:
  static constexpr uint32_t most_on_average = 5000;

  /// A GPU sorts the points along a Hilbert curve, and the host splits them at medians.
  explicit NeighbourFinder(Device& device) : NeighbourFinder(device, !device.is_host()) {}
  NeighbourFinder(Device& device, bool follows_curve)
      : device_(device), follows_curve_(follows_curve) {}

  /// Builds a search over one or more particles of a frame. It lasts until the next call.
  NeighbourSearch build(const Frame& frame, const Array<uint32_t>& chosen) {
    std::optional<Cell> cell = frame.cell;
    if (cell) cell->corner -= frame.origin;
    return build(frame.positions.on(device_).data(), chosen.on(device_), cell);
  }
  /// The same, for arrays in the back end's memory.
  NeighbourSearch build(const vec3* positions, std::span<const uint32_t> chosen,
                        const std::optional<Cell>& cell) {
    NeighbourSearch search(chosen.size(), cell);
    search.points = points_.resize(search.count);
    search.boxes = boxes_.resize(search.node_count());
    SearchPoint* gathered = follows_curve_ ? unsorted_.resize(search.count) : search.points;
    const uint32_t* indices = chosen.data();
    loops_.for_each(search.count, [=] CORPUSCLE_HD(size_t k) {
      gathered[k] = {search.wrapped(positions[indices[k]]), indices[k]};
    });
    follows_curve_ ? sort_along_curve(search, gathered) : split_at_medians(search);
    return search;
  }

  /// Whether a search within this distance would soon end, as judged from a sample.
  bool has_few_neighbours(const NeighbourSearch& search, float distance) {
    if (search.count == 0 || (search.count < most_on_average && !search.is_periodic)) return true;
    constexpr uint32_t samples = 64;
    const vec3 cells = 2.0F * distance * search.cells_per_length + 1.0F;
    if (cells.x * cells.y * cells.z < 2 * most_on_average) {
      uint32_t* counts = order_.resize(samples);
      // Whole nodes give a bound sooner, which is nearly always low enough.
      for (const bool is_exact : {false, true}) {
        loops_.for_each(samples, [=] CORPUSCLE_HD(size_t sample) {
          constexpr uint32_t enough = 4 * most_on_average;
          const vec3 place = search.points[sample * search.count / samples].position;
          uint32_t found = 0;
          if (is_exact) {
            search.any_near(place, distance * distance, HUGE_VALF,
                            [&](const Neighbour&) { return ++found == enough; });
          } else {
            found = search.bound_on_count(place, distance * distance, 2, enough);
          }
          counts[sample] = found;
        });
        loops_.running_sum(counts, samples);
        if (loops_.fetch(counts + samples - 1) < samples * most_on_average) return true;
      }
    }
    return false;
  }
  /// Throws unless has_few_neighbours(). `cure` ends the message.
  void expect_few_neighbours(const NeighbourSearch& search, float distance, std::string_view cure) {
    if (has_few_neighbours(search, distance)) return;
    fail(
        "Within {:g} of a particle lie more than {} others or their periodic images, among the {} "
        "particles that are searched, so the search would take too long. {}",
        distance, with_commas(most_on_average), with_commas(search.count), cure);
  }

  // These two are public because CUDA compiles a loop's body only in a public function.

  /// The box around all but the far outliers, which would otherwise coarsen the curve for the rest.
  BoundingBox bulk_of(const SearchPoint* points, size_t count) {
    constexpr int most_rounds = 6;
    constexpr double most_deviations = 5;
    BoundingBox bulk{vec3(-HUGE_VALF), vec3(HUGE_VALF)};
    for (int round = 0; round < most_rounds; ++round) {
      const PointSpread spread = loops_.reduce(
          count, PointSpread{},
          [=] CORPUSCLE_HD(size_t k) {
            const vec3 at = points[k].position;
            if (glm::clamp(at, bulk.low, bulk.high) != at) return PointSpread{};
            return PointSpread{1, at, dvec3(at) * dvec3(at), {at, at}};
          },
          std::plus<>());
      const dvec3 mean = spread.sum / spread.count;
      const double reach =
          most_deviations *
          glm::length(glm::sqrt(glm::abs(spread.squares / spread.count - mean * mean)));
      bulk = {glm::max(spread.box.low, vec3(mean - reach)),
              glm::min(spread.box.high, vec3(mean + reach))};
      if (bulk.low == spread.box.low && bulk.high == spread.box.high) break;
    }
    return bulk;
  }

  void sort_along_curve(const NeighbourSearch& search, const SearchPoint* unsorted) {
    constexpr int levels = 16;
    const size_t count = search.count;
    const BoundingBox bulk = bulk_of(unsorted, count);
    const vec3 extent = bulk.high - bulk.low;
    constexpr float last = (1 << key_levels) - 1;
    const float scale = last / std::max({extent.x, extent.y, extent.z, 1e-30F});
    uint64_t* keys = keys_.resize(2 * count);
    uint32_t* order = order_.resize(2 * count);
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t k) {
      const vec3 scaled = glm::clamp((unsorted[k].position - bulk.low) * scale, 0.0F, float{last});
      keys[k] = hilbert_key(glm::uvec3(scaled)) >> 3 * (key_levels - levels);
      order[k] = k;
    });
    loops_.sort_pairs(keys, keys + count, order, order + count, count, 3 * levels);
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t slot) {
      search.points[slot] = unsorted[order[count + slot]];
    });
    for (int level = search.depth; level >= 0; --level) {
      loops_.for_each(size_t{1} << level, [=] CORPUSCLE_HD(size_t k) {
        const uint32_t node = (1U << level) + k;
        search.boxes[node] = level == search.depth
                                 ? search.bounds(node, level)
                                 : search.boxes[2 * node].with(search.boxes[2 * node + 1]);
      });
    }
  }

 private:
  Device& device_;
  bool follows_curve_;
  Loops loops_{device_};
  Buffer<SearchPoint> points_{device_};
  Buffer<BoundingBox> boxes_{device_};
  Buffer<SearchPoint> unsorted_{device_};
  Buffer<uint64_t> keys_{device_};
  Buffer<uint32_t> order_{device_};
};

}  // namespace corpuscle::neighbours
