#pragma once

#include "gravity/active_gravity.hpp"
#include "gravity/periodic/mesh_on.hpp"
#include "gravity/periodic/short_range.hpp"

namespace corpuscle::gravity {

template <class Loops>
class ActiveGravityOn final : public ActiveGravity {
 public:
  explicit ActiveGravityOn(Device& device) : device_(device) {}

  Tree find(const Request& request, Solver& solver, const Replicas& replicas,
            Progress& progress) override {
    const Tree tree = solver.build(request.bodies);
    const uint8_t* is_active = request.is_active;
    vec4* fields = request.fields;
    if (is_active == nullptr && !request.box.exists() && replicas.ranks.is_alone()) {
      solver.solve(tree, tree, request.options, fields, progress);
      return tree;
    }
    active_.choose(tree.body_count, replicas.ranks.part(), [=] CORPUSCLE_HD(size_t k) {
      return is_active == nullptr || is_active[tree.order[k]] != 0;
    });
    vec4* found = found_.resize(tree.body_count);
    if (active_.own().count > 0) {
      request.box.exists() ? find_in_box(request, tree, progress)
                           : find_in_open(request.options, tree, solver, progress);
    }
    active_.share(found, replicas);
    const TargetList all = active_.all();
    loops_.for_each(all.count, [=] CORPUSCLE_HD(size_t k) {
      fields[tree.order[all.places[k]]] = found[all.places[k]];
    });
    loops_.finish("summing gravity");
    return tree;
  }

  // These would be private, but that CUDA wants the owners of kernels to be public.

  /// Walks the leaves that hold any of this rank's targets.
  void find_in_open(const GravityOptions& options, const Tree& tree, Solver& solver,
                    Progress& progress) {
    const uint32_t* counts = active_.counts();
    const IndexRange own = active_.own_range();
    leaves_.choose(tree.leaf_count, {}, [=] CORPUSCLE_HD(size_t leaf) {
      const CellBox box = tree.boxes[tree.leaf_slots[leaf]];
      const uint64_t first = box.first > 0 ? counts[box.first - 1] : 0;
      const uint64_t end = counts[box.first + box.count - 1];
      return first < end && first < own.end && end > own.begin;
    });
    const TargetList leaves = leaves_.all();
    uint32_t* slots = slots_.resize(leaves.count);
    loops_.for_each(leaves.count,
                    [=] CORPUSCLE_HD(size_t k) { slots[k] = tree.leaf_slots[leaves.places[k]]; });
    if (identity_.size() != tree.body_count) {
      uint32_t* identity = identity_.resize(tree.body_count);
      loops_.for_each(tree.body_count, [=] CORPUSCLE_HD(size_t k) { identity[k] = k; });
    }
    Tree targets = tree;
    targets.leaf_count = leaves.count;
    targets.leaf_slots = slots;
    targets.order = identity_.data();
    solver.solve(tree, targets, options, found_.data(), progress);
  }

  void find_in_box(const Request& request, const Tree& tree, Progress& progress) {
    const GravityOptions& options = request.options;
    const TargetList targets = active_.own();
    const double size = tree.units.size;
    mesh_.prepare(request.box, tree.body_count, options.softening);
    mesh_.find(tree, request.bodies.positions, targets, options.strength, found_.data());
    const double angle = std::min(0.6 * options.theta, 0.8);
    loops_.for_each_slowly(
        targets.threads(),
        ShortRange{tree, targets, request.box.sides / size,
                   ForceSplit<float>(mesh_.cutoff() / size, options.softening / size),
                   static_cast<float>(angle * angle),
                   vec2(options.strength / size / size, options.strength / size), found_.data()},
        progress);
  }

 private:
  Device& device_;
  Loops loops_{device_};
  ActiveBodies<Loops> active_{device_};
  ActiveBodies<Loops> leaves_{device_};
  MeshOn<Loops> mesh_{device_};
  Buffer<vec4> found_{device_};  ///< by place in the tree
  Buffer<uint32_t> slots_{device_};
  Buffer<uint32_t> identity_{device_};
};

}  // namespace corpuscle::gravity
