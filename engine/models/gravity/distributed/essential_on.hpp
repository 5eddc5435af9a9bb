#pragma once

#include "compute/atomics.hpp"
#include "compute/buffer.hpp"
#include "gravity/distributed/essential.hpp"
#include "neighbours/hilbert.hpp"

namespace corpuscle::gravity {

/// The trees of several ranks, end to end.
template <class Node>
struct JoinedTrees {
  Buffer<Node> nodes;
  Buffer<uint32_t> starts;  ///< The start of each tree, and then the end of the last.

  explicit JoinedTrees(Device& device) : nodes(device), starts(device) {}
  void upload(const std::vector<std::vector<Node>>& trees) {
    std::vector<Node> all;
    std::vector<uint32_t> ends{0};
    for (const std::vector<Node>& each : trees) {
      all.insert(all.end(), each.begin(), each.end());
      ends.push_back(all.size());
    }
    nodes.upload(all);
    starts.upload(ends);
  }
};

/// For each rank, a bit for each slot whose contents it needs.
struct TreeMarks {
  static constexpr uint32_t word = 32;
  static constexpr uint64_t one_pair = uint64_t{1} << 32;

  const TreeCell* cells;
  uint32_t words;  ///< The number of words of marks for each rank.
  uint32_t* bits;
  /// Running sums over the words, after a 0: pairs of cells in the upper half, and bodies below.
  uint64_t* sums;

  CORPUSCLE_HD bool has(size_t rank, uint32_t slot) const {
    return (bits[rank * words + slot / word] >> slot % word & 1) != 0;
  }
  /// The children and bodies of the marked cells among the first `count` slots of a word, packed as
  /// in `sums`.
  CORPUSCLE_HD uint64_t contents(size_t at, uint32_t count) const {
    uint64_t sum = 0;
    for (uint32_t k = 0, rest = bits[at]; k < count && rest != 0; ++k, rest >>= 1) {
      if ((rest & 1) == 0) continue;
      const uint32_t bodies = cells[at % words * word + k].leaf_count;
      sum += bodies > 0 ? bodies : one_pair;
    }
    return sum;
  }
  /// Where a marked cell's children or bodies lie within the rank's portion.
  CORPUSCLE_HD uint32_t place(size_t rank, uint32_t slot) const {
    const size_t at = rank * words + slot / word;
    const uint64_t before = sums[at] - sums[rank * words] + contents(at, slot % word);
    return cells[slot].leaf_count > 0 ? before % one_pair : 2 + 2 * (before / one_pair);
  }
};

CORPUSCLE_HD inline TreeCell link_to(uint32_t slot) {
  constexpr float boundless = 1e18F;
  return {vec3(0), slot > 0 ? 1.0F : 0.0F, boundless, boundless, slot, 0};
}

template <class Loops>
class EssentialTreesOn final : public EssentialTrees {
 public:
  explicit EssentialTreesOn(Device& device) : device_(device) {}

  /// The cells at the two ends of a domain surround other ranks' bodies, so those are always
  /// opened.
  TreeOutline outline(const Tree& tree) override {
    constexpr uint32_t capacity = 2048;
    constexpr uint32_t parts = 128;
    TreeCell* cells = outline_cells_.resize(capacity);
    CellBox* boxes = outline_boxes_.resize(capacity);
    uint32_t* found = outline_size_.resize(1);
    loops_.for_each(1, [=] CORPUSCLE_HD(size_t) {
      cells[0] = tree.cells[0];
      boxes[0] = tree.boxes[0];
      uint32_t size = 1;
      for (uint32_t i = 0; i < size; ++i) {
        const CellBox box = boxes[i];
        const uint32_t first = cells[i].first;
        const bool is_end = box.first == 0 || box.first + box.count == tree.body_count;
        if (cells[i].leaf_count > 0 || size + 2 > capacity ||
            (!is_end && box.count <= tree.body_count / parts)) {
          cells[i].leaf_count = 1;
          continue;
        }
        cells[i].first = size;
        for (uint32_t child = first; child < first + 2; ++child, ++size) {
          cells[size] = tree.cells[child];
          boxes[size] = tree.boxes[child];
        }
      }
      *found = size;
    });
    const uint32_t size = loops_.fetch(found);
    outline_cells_.resize(size);
    outline_boxes_.resize(size);
    return outline_ = outline_cells_.download();
  }

  TreeRegions regions(const Tree& tree, const GravityOptions& options,
                      const std::vector<TreeOutline>& others) override {
    find_tolerances(tree, options, others);
    const TreeCell* cells = outline_cells_.data();
    const CellBox* boxes = outline_boxes_.data();
    const vec2* tolerances = tolerances_.data();
    // The bits of floats that are not negative sort as those do.
    uint32_t* least = least_.resize(3 * outline_.size());
    loops_.for_each(least_.size(), [=] CORPUSCLE_HD(size_t i) { least[i] = UINT32_MAX; });
    loops_.for_each(tree.leaf_count, [=] CORPUSCLE_HD(size_t leaf) {
      const CellBox box = tree.boxes[tree.leaf_slots[leaf]];
      uint32_t at = 0;
      while (cells[at].leaf_count == 0)
        at = cells[at].first + (box.first >= boxes[cells[at].first + 1].first ? 1 : 0);
      const float radius = glm::length(glm::max(box.high - box.middle(), box.middle() - box.low));
      const uint32_t own[] = {glm::floatBitsToUint(tolerances[leaf].x),
                              glm::floatBitsToUint(tolerances[leaf].y),
                              ~glm::floatBitsToUint(radius)};
      for (uint32_t k = 0; k < 3; ++k) {
        if (own[k] < peek(least[3 * at + k])) lower_atomically(least[3 * at + k], own[k]);
      }
    });
    loops_.finish("finding tolerances");

    std::vector<uint32_t> bits = least_.download();
    const std::vector<CellBox> bounds = outline_boxes_.download();
    TreeRegions regions(outline_.size());
    for (size_t i = regions.size(); i-- > 0;) {
      const uint32_t first = outline_[i].leaf_count > 0 ? 0 : outline_[i].first;
      for (size_t k = 0; k < 3 && first > 0; ++k)
        bits[3 * i + k] = std::min(bits[3 * first + k], bits[3 * (first + 1) + k]);
      regions[i] = {bounds[i].low,
                    bounds[i].high,
                    glm::uintBitsToFloat(bits[3 * i]),
                    glm::uintBitsToFloat(bits[3 * i + 1]),
                    glm::uintBitsToFloat(~bits[3 * i + 2]),
                    first};
    }
    return regions;
  }

  void find_tolerances(const Tree& tree, const GravityOptions& options,
                       const std::vector<TreeOutline>& others) {
    outlines_.upload(others);
    const TreeCell* outlines = outlines_.nodes.data();
    const uint32_t* starts = outlines_.starts.data();
    const size_t ranks = others.size();
    vec2* tolerances = tolerances_.resize(tree.leaf_count);
    work_.resize(tree.leaf_count);
    const Walk rules(tree, tree, options, nullptr);
    loops_.for_each(tree.leaf_count, [=] CORPUSCLE_HD(size_t number) {
      const uint32_t slot = tree.leaf_slots[number];
      TargetLeaf leaf{tree.boxes[slot], tree.cells[slot].radius};
      RoughPull rough;
      for (size_t rank = 0; rank <= ranks; ++rank) {
        if (rank < ranks && starts[rank] == starts[rank + 1]) continue;
        const TreeCell* cells = rank < ranks ? outlines + starts[rank] : tree.cells;
        walk_down(cells, [&](uint32_t, const TreeCell& cell) {
          return !rules.add_roughly(leaf, cell, rough);
        });
      }
      rules.set_tolerances(rough, leaf);
      tolerances[number] = {leaf.tolerance, leaf.depth_tolerance};
    });
  }

  /// Each cell is judged by itself. A marked cell under an unmarked parent is sent in vain, but
  /// that is rare.
  std::vector<Portion> mark(const Tree& tree, const GravityOptions& options,
                            const std::vector<TreeRegions>& others) override {
    regions_.upload(others);
    const TreeRegion* regions = regions_.nodes.data();
    const uint32_t* starts = regions_.starts.data();
    const size_t ranks = others.size();
    const uint32_t slots = 2 * tree.leaf_count;
    const uint32_t words = (slots + TreeMarks::word - 1) / TreeMarks::word;
    const TreeMarks marks =
        marks_ = {tree.cells, words, bits_.resize(ranks * words), sums_.resize(ranks * words + 1)};
    const Walk rules(tree, tree, options, nullptr);
    loops_.for_each(ranks * words, [=] CORPUSCLE_HD(size_t at) { marks.bits[at] = 0; });
    loops_.for_each(ranks * slots, [=] CORPUSCLE_HD(size_t job) {
      const size_t rank = job / slots;
      const auto slot = static_cast<uint32_t>(job - rank * slots);
      if (slot == 1 || starts[rank] == starts[rank + 1]) return;
      const TreeCell cell = tree.cells[slot];
      bool is_needed = false;
      walk_down(regions + starts[rank], [&](uint32_t, const TreeRegion& region) {
        if (is_needed || !rules.may_open(region, cell)) return false;
        is_needed = region.first == 0;
        return !is_needed;
      });
      if (is_needed)
        add_atomically(marks.bits[rank * words + slot / TreeMarks::word],
                       1U << slot % TreeMarks::word);
    });
    loops_.for_each(ranks * words + 1, [=] CORPUSCLE_HD(size_t i) {
      marks.sums[i] = i > 0 ? marks.contents(i - 1, TreeMarks::word) : 0;
    });
    loops_.running_sum(marks.sums, ranks * words + 1);
    Portion* portions = portions_.resize(ranks);
    loops_.for_each(ranks, [=] CORPUSCLE_HD(size_t rank) {
      const uint64_t sum = marks.sums[(rank + 1) * words] - marks.sums[rank * words];
      portions[rank] = {starts[rank] == starts[rank + 1] ? 0 : 2 + 2 * (sum / TreeMarks::one_pair),
                        sum % TreeMarks::one_pair};
    });
    loops_.finish("marking cells");
    return portions_.download();
  }

  void plant(const Tree& tree, const ForestArrays& forest) {
    const uint32_t slots = 2 * tree.leaf_count;
    const uint32_t bodies = tree.body_count;
    const float poison = NAN;
    constexpr Portion more = stand_ins;
    loops_.for_each(bodies + more.bodies, [=] CORPUSCLE_HD(size_t i) {
      forest.bodies[i] = i < bodies ? tree.bodies[i] : TreeBody{vec3(0), poison};
    });
    const auto first_portion = static_cast<uint32_t>(slots + more.cells);
    loops_.for_each(first_portion, [=] CORPUSCLE_HD(size_t i) {
      const bool is_own = i < slots && i != 1;
      TreeCell cell = is_own ? tree.cells[i] : link_to(first_portion);
      if (i >= slots) cell = {vec3(0), poison, cell.radius, cell.quadrupole, bodies, 1};
      forest.cells[i] = cell;
      forest.moments[i] = is_own ? tree.moments[i] : Moments{};
    });
  }

  void pack(const Tree& tree, std::span<const Placement> placements, const ForestArrays& packed,
            const ForestArrays& forest) override {
    plant(tree, forest);
    placements_.upload(placements);
    const Placement* places = placements_.data();
    const uint32_t* starts = regions_.starts.data();
    const uint32_t slots = 2 * tree.leaf_count;
    const TreeMarks marks = marks_;
    loops_.for_each(placements.size() * slots, [=] CORPUSCLE_HD(size_t job) {
      const size_t rank = job / slots;
      const auto slot = static_cast<uint32_t>(job - rank * slots);
      if (slot == 1 ? starts[rank] == starts[rank + 1] : !marks.has(rank, slot)) return;
      const Placement to = places[rank];
      const auto put = [&](uint32_t from, uint32_t place) {
        TreeCell cell = tree.cells[from];
        const bool is_leaf = cell.leaf_count > 0;
        cell.first = marks.has(rank, from) ? (is_leaf ? to.planted.bodies : to.planted.cells) +
                                                 marks.place(rank, from)
                     : is_leaf             ? to.stand_ins.bodies
                                           : to.stand_ins.cells;
        packed.cells[to.packed.cells + place] = cell;
        packed.moments[to.packed.cells + place] = tree.moments[from];
      };
      if (slot == 1) {  // Slot 1 has no cell, so its thread starts the portion.
        packed.cells[to.packed.cells] = link_to(to.next_cell);
        packed.moments[to.packed.cells] = {};
        return put(0, 1);
      }
      const TreeCell cell = tree.cells[slot];
      const uint32_t place = marks.place(rank, slot);
      for (uint32_t i = 0; i < cell.leaf_count; ++i)
        packed.bodies[to.packed.bodies + place + i] = tree.bodies[cell.first + i];
      for (uint32_t i = 0; i < 2 && cell.leaf_count == 0; ++i) put(cell.first + i, place + i);
    });
    loops_.finish("packing cells");
  }

  DistributedWalk walk() override { return {tolerances_.data(), work_.data()}; }

  uint64_t count_unserved(const Tree& tree, const GravityOptions& options, double mass) override {
    const Walk rules(tree, tree, options, nullptr);
    const vec2* tolerances = tolerances_.data();
    return loops_.reduce(
        tree.leaf_count, uint64_t{0},
        [=] CORPUSCLE_HD(size_t number) -> uint64_t {
          TargetLeaf leaf{tree.boxes[tree.leaf_slots[number]], 0, tolerances[number].x,
                          tolerances[number].y};
          for (uint32_t i = leaf.box.first; i < leaf.box.first + leaf.box.count; ++i)
            leaf.radius =
                fmaxf(leaf.radius, glm::distance(tree.bodies[i].position, leaf.box.middle()));
          double met = 0;
          walk_down(
              tree.cells,
              [&](uint32_t, const TreeCell& cell) {
                const Use use = rules.use_of(leaf, cell);
                if (use == Use::field || use == Use::quadrupole) met += cell.mass;
                for (uint32_t i = 0; use == Use::bodies && i < cell.leaf_count; ++i)
                  met += tree.bodies[cell.first + i].mass;
                return use == Use::children;
              },
              1);
          return fabs(met - mass) <= 1e-5 * mass ? 0 : 1;
        },
        [] CORPUSCLE_HD(uint64_t a, uint64_t b) { return a + b; });
  }

  double total_work(const Tree& tree) override {
    const float* work = work_.data();
    uint64_t* sums = work_sums_.resize(tree.leaf_count);
    loops_.for_each(tree.leaf_count, [=] CORPUSCLE_HD(size_t leaf) {
      sums[leaf] = 1 + static_cast<uint64_t>(work[leaf]);
    });
    loops_.running_sum(sums, tree.leaf_count);
    return static_cast<double>(loops_.fetch(sums + tree.leaf_count - 1));
  }

  std::vector<WorkSample> sample_work(const Tree& tree, const dvec3* positions,
                                      uint32_t samples) override {
    const uint64_t* sums = work_sums_.data();
    WorkSample* chosen = samples_.resize(samples);
    loops_.for_each(samples, [=] CORPUSCLE_HD(size_t k) {
      const double each = static_cast<double>(sums[tree.leaf_count - 1]) / samples;
      const auto wanted = static_cast<uint64_t>((static_cast<double>(k) + 0.5) * each);
      const uint32_t leaf = neighbours::count_up_to(sums, tree.leaf_count, wanted);
      const uint64_t before = leaf > 0 ? sums[leaf - 1] : 0;
      const CellBox box = tree.boxes[tree.leaf_slots[leaf]];
      const uint64_t body = box.first + box.count * (wanted - before) / (sums[leaf] - before);
      chosen[k] = {positions[tree.order[body]], each};
    });
    loops_.finish("sampling work");
    return samples_.download();
  }

 private:
  Device& device_;
  Loops loops_{device_};
  TreeOutline outline_;
  TreeMarks marks_{};
  Buffer<TreeCell> outline_cells_{device_};
  Buffer<CellBox> outline_boxes_{device_};
  Buffer<uint32_t> outline_size_{device_};
  JoinedTrees<TreeCell> outlines_{device_};
  Buffer<vec2> tolerances_{device_};
  Buffer<uint32_t> least_{device_};
  JoinedTrees<TreeRegion> regions_{device_};
  Buffer<uint32_t> bits_{device_};
  Buffer<uint64_t> sums_{device_};
  Buffer<Portion> portions_{device_};
  Buffer<Placement> placements_{device_};
  Buffer<float> work_{device_};
  Buffer<uint64_t> work_sums_{device_};
  Buffer<WorkSample> samples_{device_};
};

}  // namespace corpuscle::gravity
