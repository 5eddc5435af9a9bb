// The tree walk on the CPU: a leaf to a thread, with cells and then bodies in vector lanes.
#include <vector>

#include "compute/cpu_loops.hpp"
#include "compute/wide_vectors.hpp"
#include "gravity/tree_builder.hpp"
#include "gravity/walk.hpp"

namespace corpuscle::gravity {
namespace {

constexpr size_t lanes = 8;
using Lanes = float __attribute__((vector_size(lanes * sizeof(float))));

/// Slots, by their use. A thread keeps them from leaf to leaf.
struct Lists {
  std::vector<uint32_t> field, quadrupoles, bodies;
};

void list_sources(const Walk& walk, uint32_t number, TargetLeaf& leaf, Lists& lists) {
  const bool is_shared = walk.shared.tolerances != nullptr;
  if (is_shared) {
    walk.take_tolerances(number, leaf);
  } else {
    RoughPull rough;
    walk_down(walk.sources.cells,
              [&](uint32_t, const TreeCell& cell) { return !walk.add_roughly(leaf, cell, rough); });
    walk.set_tolerances(rough, leaf);
  }
  for (auto* list : {&lists.field, &lists.quadrupoles, &lists.bodies}) list->clear();
  float work = 0;
  const auto choose = [&](uint32_t slot, const TreeCell& cell) {
    const Use use = walk.use_of(leaf, cell);
    if (use == Use::field) lists.field.push_back(slot);
    if (use == Use::quadrupole) lists.quadrupoles.push_back(slot);
    if (use == Use::bodies) lists.bodies.push_back(slot);
    work += work_of(use, leaf.box.count, cell.leaf_count);
    return use == Use::children;
  };
  for (uint32_t root = walk.shared.first_root(number); root < walk.shared.end_root; ++root)
    walk_down(walk.sources.cells, choose, root);
  if (is_shared) walk.record_work(number, work);
}

void sum_field(const Walk& walk, vec3 centre, const std::vector<uint32_t>& slots,
               float (&field)[field_terms]) {
  Lanes sums[field_terms] = {};
  for (size_t first = 0; first < slots.size(); first += lanes) {
    Lanes offset[3] = {};
    Lanes mass{};
    Lanes moments[moment_terms - first_quadrupole] = {};
    Lanes inverse{};
    for (size_t lane = 0; lane < std::min(lanes, slots.size() - first); ++lane) {
      const uint32_t slot = slots[first + lane];
      const vec3 own = centre - walk.sources.cells[slot].centre;
      for (int axis = 0; axis < 3; ++axis) offset[axis][lane] = own[axis];
      mass[lane] = walk.sources.cells[slot].mass;
      inverse[lane] = inverse_root(glm::dot(own, own) + walk.softening_squared);
      for (size_t m = 0; m < std::size(moments); ++m)
        moments[m][lane] = walk.sources.moments[slot].values[m];
    }
    add_cell_to_field(offset, inverse, mass, moments, sums);
  }
  for (int k = 0; k < field_terms; ++k) {
    for (size_t lane = 0; lane < lanes; ++lane) field[k] += sums[k][lane];
  }
}

/// A leaf's bodies and their sums, with an array for each component.
struct Targets {
  uint32_t count;  ///< in whole vectors
  float x[leaf_capacity], y[leaf_capacity], z[leaf_capacity];
  float sums[4][leaf_capacity];

  template <class PullAt>
  void add(PullAt pull_at) {
#pragma omp simd
    for (uint32_t i = 0; i < count; ++i) add_one(i, pull_at);
  }
  template <class PullAt>
  void add_one(uint32_t i, PullAt& pull_at) {
    const Pull pull = pull_at(i);
    sums[0][i] += pull.x;
    sums[1][i] += pull.y;
    sums[2][i] += pull.z;
    sums[3][i] += pull.depth;
  }
};

[[gnu::flatten, gnu::always_inline]] inline void walk_leaf(const Walk& walk, uint32_t number,
                                                           Lists& lists) {
  TargetLeaf leaf{walk.targets.boxes[walk.targets.leaf_slots[number]], 0};
  const TreeBody* bodies = walk.targets.bodies + leaf.box.first;
  Targets targets{static_cast<uint32_t>((leaf.box.count + lanes - 1) / lanes * lanes)};
  for (uint32_t i = 0; i < targets.count; ++i) {
    const vec3 position = bodies[std::min(i, leaf.box.count - 1)].position;
    targets.x[i] = position.x;
    targets.y[i] = position.y;
    targets.z[i] = position.z;
    leaf.radius = std::max(leaf.radius, glm::distance(position, leaf.box.middle()));
  }
  list_sources(walk, number, leaf, lists);

  const float softening_squared = walk.softening_squared;
  for (const uint32_t slot : lists.quadrupoles) {
    const TreeCell& cell = walk.sources.cells[slot];
    const Quadrupole source =
        Quadrupole::of(cell.centre, cell.mass, walk.sources.moments[slot].values);
    targets.add([&](uint32_t i) {
      return source.pull(targets.x[i], targets.y[i], targets.z[i], softening_squared);
    });
  }
  for (const uint32_t slot : lists.bodies) {
    const TreeCell& cell = walk.sources.cells[slot];
    const bool is_own = walk.is_own(leaf, cell.first);
    for (uint32_t j = 0; j < cell.leaf_count; ++j) {
      const TreeBody source = walk.sources.bodies[cell.first + j];
      const uint32_t self = is_own ? j : leaf_capacity;
      targets.add([&](uint32_t i) {
        return body_pull(source.position.x - targets.x[i], source.position.y - targets.y[i],
                         source.position.z - targets.z[i], i == self ? 0 : source.mass,
                         softening_squared);
      });
    }
  }
  float field[field_terms] = {};
  sum_field(walk, leaf.box.middle(), lists.field, field);
  for (uint32_t i = 0; i < leaf.box.count; ++i) {
    Pull pull = field_at(field, bodies[i].position - leaf.box.middle());
    pull += {targets.sums[0][i], targets.sums[1][i], targets.sums[2][i], targets.sums[3][i]};
    walk.store(leaf.box.first + i, pull, walk.shared.first_root(number) > 0);
  }
}

CORPUSCLE_WIDE_VECTORS void walk_leaf_widely(const Walk& walk, uint32_t number, Lists& lists) {
  walk_leaf(walk, number, lists);
}

class CpuGravitySolver final : public Solver {
 public:
  explicit CpuGravitySolver(Device& device) : builder_(device) {}

  Tree build(const PointMasses& bodies) override { return builder_.build(bodies); }

  void solve(const Tree& sources, const Tree& targets, const GravityOptions& options, vec4* fields,
             Progress& progress) override {
    const Walk walk(sources, targets, options, fields);
    const uint32_t step = walk.leaves_a_step(3e8);
    for (uint32_t first = 0; first < walk.end_leaf(); first += step) {
      progress.report(static_cast<double>(first) / targets.leaf_count);
      const uint32_t end = std::min(first + step, walk.end_leaf());
#pragma omp parallel if (end - first > 8)
      {
        Lists lists;
#pragma omp for schedule(dynamic, 4)
        for (uint32_t leaf = first; leaf < end; ++leaf) walk_leaf_widely(walk, leaf, lists);
      }
    }
  }

 private:
  TreeBuilder<CpuLoops> builder_;
};

}  // namespace

std::unique_ptr<Solver> make_cpu_gravity_solver(Device& device) {
  return std::make_unique<CpuGravitySolver>(device);
}

}  // namespace corpuscle::gravity
