// The tree walk on the GPU: a leaf to a warp. Its lanes judge cells, and queue them by their use.
// They then each take a cell into the field, or share out the targets and the other queues.
#include <cuda/std/bit>

#include "cuda/gravity/solver.hpp"
#include "cuda/primitives/loops.cuh"
#include "cuda/primitives/warp.cuh"
#include "gravity/tree_builder.hpp"
#include "gravity/walk.hpp"

namespace corpuscle::cuda {
namespace {

constexpr const char* doing = "summing gravity";
static_assert(gravity::leaf_capacity == warp_lanes);

/// Aligned structs, by the widest loads, which the compiler may not put off until they are used.
template <class T>
__device__ T load(const T* from) {
  struct {
    float4 parts[sizeof(T) / sizeof(float4)];
  } whole;
#pragma unroll
  for (size_t i = 0; i < sizeof(T) / sizeof(float4); ++i) {
    float4& part = whole.parts[i];
    asm volatile("ld.global.v4.f32 {%0, %1, %2, %3}, [%4];"
                 : "=f"(part.x), "=f"(part.y), "=f"(part.z), "=f"(part.w)
                 : "l"(__cvta_generic_to_global(reinterpret_cast<const float4*>(from) + i)));
  }
  return ::cuda::std::bit_cast<T>(whole);
}

/// Each lane fetches this many cells at once, which hides most of the wait for them.
constexpr int cells_a_lane = 2;
constexpr int cells_a_round = cells_a_lane * warp_lanes;
constexpr int leaves_a_batch = 4;

/// The first slots of pairs of children.
using OpenCells = uint32_t[352 + cells_a_round];

struct WarpMemory {
  OpenCells open;
  uint32_t field[warp_lanes + cells_a_round];
  uint32_t quadrupoles[warp_lanes + cells_a_round];
  uint2 leaves[leaves_a_batch + cells_a_round];
  gravity::TreeBody targets[warp_lanes];
  union {
    gravity::Quadrupole staged_cells[warp_lanes];
    gravity::TreeBody staged_bodies[leaves_a_batch * gravity::leaf_capacity + 8];
  };
};

/// Deals cells to the lanes, from the roots down. `visit(exists, slot, cell)` is called by all
/// lanes together, and gives whether to go on to that cell's children. `between(is_last)` ends each
/// round.
template <int Cells, class Visit, class Between>
__device__ void descend(const gravity::Tree& tree, OpenCells& memory, Visit visit, Between between,
                        uint32_t first_root = 0, int roots = 1) {
  constexpr int capacity = sizeof(OpenCells) / sizeof(uint32_t);
  constexpr int most_taken = Cells * warp_lanes / 2;
  WarpStack<uint32_t> open{memory};
  if (lane() == 0) memory[0] = first_root;
  __syncwarp();
  for (int count = roots; count > 0;) {
    uint32_t slots[Cells];
    gravity::TreeCell cells[Cells];
#pragma unroll
    for (int k = 0; k < Cells; ++k) {
      const uint32_t place = min(k * warp_lanes + lane(), count - 1);
      slots[k] = open.items[open.size + place / 2] + place % 2;
      cells[k] = load(tree.cells + slots[k]);
    }
    __syncwarp();
#pragma unroll
    for (int k = 0; k < Cells; ++k) {
      if (k * warp_lanes >= count) break;
      open.push(visit(k * warp_lanes + lane() < count, slots[k], cells[k]), cells[k].first);
    }
    // A stack that is nearly full goes depth first, and then grows by one for each level at most.
    const bool is_tight = open.size > capacity - gravity::deepest_tree - 2 * most_taken;
    const int taken = min(open.size, is_tight ? 1 : most_taken);
    open.size -= taken;
    count = 2 * taken;
    __syncwarp();

    between(count == 0);
    __syncwarp();
  }
}

class LeafSums {
 public:
  __device__ LeafSums(const gravity::Walk& walk, const gravity::TargetLeaf& leaf,
                      WarpMemory& memory)
      : walk_(walk), leaf_(leaf), memory_(memory) {}

  /// Takes up to 32 cells off a queue.
  __device__ void add_to_field(WarpStack<uint32_t>& queue) {
    const int count = min(queue.size, warp_lanes);
    queue.size -= count;
    if (lane() >= count) return;
    const uint32_t slot = queue.items[queue.size + lane()];
    const gravity::TreeBody source =
        load(reinterpret_cast<const gravity::TreeBody*>(walk_.sources.cells + slot));
    const gravity::Moments moments = load(walk_.sources.moments + slot);
    const vec3 offset = leaf_.box.middle() - source.position;
    gravity::add_cell_to_field({offset.x, offset.y, offset.z},
                               inverse_root(glm::dot(offset, offset) + walk_.softening_squared),
                               source.mass, moments.values, field_);
  }

  __device__ void add_quadrupoles(WarpStack<uint32_t>& queue) {
    const int count = min(queue.size, warp_lanes);
    queue.size -= count;
    const uint32_t slot = queue.items[queue.size + min(lane(), count - 1)];
    const gravity::TreeBody source =
        load(reinterpret_cast<const gravity::TreeBody*>(walk_.sources.cells + slot));
    const gravity::Moments moments = load(walk_.sources.moments + slot);
    memory_.staged_cells[lane()] =
        lane() < count ? gravity::Quadrupole::of(source.position, source.mass, moments.values)
                       : gravity::Quadrupole{source.position, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    __syncwarp();
    with_targets([&]<int Rows>(const vec3(&targets)[Rows]) {
#pragma unroll 1
      for (int i = 0; i < count; i += lane_groups) {
        const gravity::Quadrupole cell = memory_.staged_cells[i + lane() / columns];
#pragma unroll
        for (int row = 0; row < Rows; ++row) {
          pulls_[row] +=
              cell.pull(targets[row].x, targets[row].y, targets[row].z, walk_.softening_squared);
        }
      }
    });
    __syncwarp();
  }

  /// Takes a batch of leaves off a queue, and sums their bodies as one list.
  __device__ void add_bodies(WarpStack<uint2>& queue) {
    gravity::TreeBody fetched[leaves_a_batch];
    int counts[leaves_a_batch];
#pragma unroll
    for (int k = 0; k < leaves_a_batch; ++k) {
      const uint2 leaf = queue.items[max(queue.size - 1 - k, 0)];
      counts[k] = k < queue.size ? leaf.y : 0;
      fetched[k] = load(walk_.sources.bodies + (leaf.x + min(lane(), leaf.y - 1)));
    }
    queue.size = max(queue.size - leaves_a_batch, 0);
    gravity::TreeBody* end = memory_.staged_bodies;
#pragma unroll
    for (int k = 0; k < leaves_a_batch; ++k) {
      if (lane() < counts[k]) end[lane()] = fetched[k];
      end += counts[k];
    }
    if (lane() < 2 * lane_groups) end[lane()] = {fetched[0].position, 0};
    __syncwarp();
    with_targets([&]<int Rows>(const vec3(&targets)[Rows]) {
#pragma unroll 1
      for (const gravity::TreeBody* some = memory_.staged_bodies; some < end;
           some += 2 * lane_groups) {
        const gravity::TreeBody sources[] = {some[lane() / columns],
                                             some[lane_groups + lane() / columns]};
#pragma unroll
        for (int k = 0; k < 2 * Rows; ++k)
          pulls_[k % Rows] += pull_of(sources[k / Rows], targets[k % Rows]);
      }
    });
    __syncwarp();
  }

  /// The sum for the target of this lane's number, with that of its own leaf if it is a source.
  __device__ gravity::Pull total(bool may_be_source) {
    const vec3 position = memory_.targets[lane()].position;
#pragma unroll
    for (int k = 0; k < gravity::field_terms; ++k) field_[k] = warp_sum(field_[k]);
    gravity::Pull sum = gravity::field_at(field_, position - leaf_.box.middle());
#pragma unroll
    for (int row = 0; row < lane_groups; ++row) {
      const auto of_lane_groups = [](float part) {
        for (int step = columns; step < warp_lanes; step *= 2)
          part += __shfl_xor_sync(all_lanes, part, step);
        return part;
      };
      const gravity::Pull whole{of_lane_groups(pulls_[row].x), of_lane_groups(pulls_[row].y),
                                of_lane_groups(pulls_[row].z), of_lane_groups(pulls_[row].depth)};
      if (lane() / columns == row) sum += whole;
    }
    for (int j = 0; j < leaf_.box.count && may_be_source && walk_.is_own(leaf_, leaf_.box.first);
         ++j) {
      if (j != lane()) sum += pull_of(memory_.targets[j], position);
    }
    return sum;
  }

 private:
  // Leaves are rarely full. So the lanes form lane groups that share out the sources, and each lane
  // takes a target from as many rows of them as there are.
  static constexpr int columns = 8;
  static constexpr int lane_groups = warp_lanes / columns;

  template <int Rows = lane_groups, class Work>
  __device__ void with_targets(Work work) {
    if constexpr (Rows > 1) {
      if (leaf_.box.count <= (Rows - 1) * columns) return with_targets<Rows - 1>(work);
    }
    vec3 targets[Rows];
#pragma unroll
    for (int row = 0; row < Rows; ++row)
      targets[row] = memory_.targets[row * columns + lane() % columns].position;
    work(targets);
  }

  __device__ gravity::Pull pull_of(const gravity::TreeBody& source, vec3 target) const {
    const vec3 offset = source.position - target;
    return gravity::body_pull(offset.x, offset.y, offset.z, source.mass, walk_.softening_squared);
  }

  const gravity::Walk& walk_;
  const gravity::TargetLeaf& leaf_;
  WarpMemory& memory_;
  float field_[gravity::field_terms] = {};
  gravity::Pull pulls_[lane_groups];
};

/// Gives a leaf, and a lane's body in it.
__device__ gravity::TargetLeaf load_leaf(const gravity::Tree& targets, uint32_t number,
                                         gravity::TreeBody& own) {
  gravity::TargetLeaf leaf{load(targets.boxes + targets.leaf_slots[number]), 0};
  own = load(targets.bodies + leaf.box.first + min(lane(), leaf.box.count - 1));
  leaf.radius = -warp_least(-glm::distance(own.position, leaf.box.middle()));
  return leaf;
}

/// The more cells a leaf's coarse walk visits, the lower its priority number, and the sooner it
/// starts.
constexpr uint32_t last_priority = 255;
constexpr uint32_t cells_a_priority = 16;

/// A kernel of its own needs few registers, so that many warps wait for their cells together.
/// `keys`, unless null, gets each leaf's priority and number, as the halves of a key.
__global__ void __launch_bounds__(2 * warp_lanes)
    find_tolerances(const __grid_constant__ gravity::Walk walk, vec2* tolerances, uint64_t* keys) {
  __shared__ OpenCells open_of_warp[2];
  if (warp_in_grid() >= walk.targets.leaf_count) return;
  gravity::TreeBody own;
  gravity::TargetLeaf leaf = load_leaf(walk.targets, warp_in_grid(), own);
  gravity::RoughPull rough;
  uint32_t visited = 0;
  descend<1>(
      walk.sources, open_of_warp[warp_in_block()],
      [&](bool exists, uint32_t, const gravity::TreeCell& cell) {
        visited += exists ? 1 : 0;
        return exists && !walk.add_roughly(leaf, cell, rough);
      },
      [](bool) {});
  walk.set_tolerances({{warp_sum(rough.pull.x), warp_sum(rough.pull.y), warp_sum(rough.pull.z)},
                       warp_sum(rough.strength),
                       warp_sum(rough.depth)},
                      leaf);
  if (lane() == 0) tolerances[warp_in_grid()] = {leaf.tolerance, leaf.depth_tolerance};
  if (keys == nullptr) return;
  const uint64_t priority =
      last_priority - min(last_priority, warp_sum(visited) / cells_a_priority);
  if (lane() == 0) keys[warp_in_grid()] = priority << 32 | warp_in_grid();
}

/// More warps on a processor hide more waits, until their registers spill. Hopper is fastest with
/// 20, but some cards hold only 16 blocks. A walk that ranks share also counts its work, and keeps
/// more registers.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
template <bool IsShared>
constexpr int resident_warps = IsShared ? 16 : 20;
#else
template <bool IsShared>
constexpr int resident_warps = 16;
#endif

/// Where leaves are few, the slowest decides the time. `Warps` then each choose all of a leaf's
/// cells and take turns at summing them, and the leaves start in the `order` of their priorities.
template <bool IsShared, int Warps>
__global__ void __launch_bounds__(Warps* warp_lanes, resident_warps<IsShared> / Warps)
    walk_leaves(const __grid_constant__ gravity::Walk walk, uint32_t first_leaf,
                const uint64_t* order) {
  const uint32_t place = first_leaf + blockIdx.x;
  const uint32_t number = Warps > 1 ? static_cast<uint32_t>(order[place]) : place;
  __shared__ WarpMemory memory_of_warp[Warps];
  const int warp = Warps == 1 ? 0 : __shfl_sync(all_lanes, warp_in_block(), 0);
  WarpMemory& memory = memory_of_warp[warp];
  int turn = 0;
  const auto is_own_turn = [&](auto& queue, int batch) {
    if (turn++ % Warps == warp) return true;
    queue.size = max(queue.size - batch, 0);
    return false;
  };
  gravity::TargetLeaf leaf = load_leaf(walk.targets, number, memory.targets[lane()]);
  walk.take_tolerances(number, leaf);

  const uint32_t first_root = IsShared ? walk.shared.first_root(number) : 0;
  const uint32_t own_first = walk.is_own(leaf, leaf.box.first) ? leaf.box.first : UINT32_MAX;
  float work = 0;
  LeafSums sums(walk, leaf, memory);
  WarpStack<uint32_t> field{memory.field};
  WarpStack<uint32_t> quadrupoles{memory.quadrupoles};
  WarpStack<uint2> leaves{memory.leaves};
  descend<cells_a_lane>(
      walk.sources, memory.open,
      [&](bool exists, uint32_t slot, const gravity::TreeCell& cell) {
        // Some lane nearly always needs each test, so all take both.
        const bool as_field = walk.serves_as_field(leaf, cell);
        const bool as_quadrupole = walk.serves_as_quadrupole(leaf, cell);
        const bool pulls = exists && cell.mass != 0;
        const bool opens = pulls && !as_field && !as_quadrupole;
        if (IsShared && exists)
          work += gravity::work_of(walk.use_of(leaf, cell), leaf.box.count, cell.leaf_count);

        field.push(pulls && as_field, slot);
        quadrupoles.push(pulls && !as_field && as_quadrupole, slot);
        leaves.push(opens && cell.leaf_count > 0 && cell.first != own_first,
                    make_uint2(cell.first, cell.leaf_count));
        return opens && cell.leaf_count == 0;
      },
      [&](bool is_last) {
        while (field.size >= (is_last ? 1 : warp_lanes)) {
          if (is_own_turn(field, warp_lanes)) sums.add_to_field(field);
        }
        while (quadrupoles.size >= (is_last ? 1 : warp_lanes)) {
          if (is_own_turn(quadrupoles, warp_lanes)) sums.add_quadrupoles(quadrupoles);
        }
        while (leaves.size >= (is_last ? 1 : leaves_a_batch)) {
          if (is_own_turn(leaves, leaves_a_batch)) sums.add_bodies(leaves);
        }
      },
      first_root, IsShared ? walk.shared.end_root - first_root : 1);
  const bool adds = first_root > 0;
  gravity::Pull pull = sums.total(!adds && warp == 0);
  if constexpr (Warps > 1) {
    __shared__ float4 parts[Warps][warp_lanes];
    parts[warp][lane()] = {pull.x, pull.y, pull.z, pull.depth};
    __syncthreads();
    if (warp > 0) return;
    for (int k = 1; k < Warps; ++k) pull += ::cuda::std::bit_cast<gravity::Pull>(parts[k][lane()]);
  }
  if (lane() < leaf.box.count) walk.store(leaf.box.first + lane(), pull, adds);
  if constexpr (IsShared) {
    work = warp_sum(work);
    if (lane() == 0) walk.record_work(number, work);
  }
}

class CudaGravitySolver final : public gravity::Solver {
 public:
  explicit CudaGravitySolver(Device& device)
      : loops_(device), builder_(device), tolerances_(device), order_(device) {}

  gravity::Tree build(const gravity::PointMasses& bodies) override {
    const gravity::Tree tree = builder_.build(bodies);
    wait("building a tree");
    return tree;
  }

  void solve(const gravity::Tree& sources, const gravity::Tree& targets,
             const gravity::GravityOptions& options, vec4* fields, Progress& progress) override {
    gravity::Walk walk(sources, targets, options, fields);
    const bool is_shared = walk.shared.tolerances != nullptr;
    const size_t leaves = targets.leaf_count;
    const bool are_few = !is_shared && leaves < 32 * gpu_traits().processors;
    uint64_t* order = are_few ? order_.resize(2 * leaves) : nullptr;
    if (!is_shared) {
      uint64_t* keys = are_few ? order + leaves : nullptr;
      find_tolerances<<<blocks_for(targets.leaf_count, 2), 2 * warp_lanes, 0, stream()>>>(
          walk, tolerances_.resize(targets.leaf_count), keys);
      if (are_few) loops_.sort_by_upper_half(keys, order, leaves, last_priority);
      walk.shared.tolerances = tolerances_.data();
    }
    const uint32_t step = walk.leaves_a_step(4e10);
    for (uint32_t first = 0; first < walk.end_leaf(); first += step) {
      progress.report(static_cast<double>(first) / targets.leaf_count);
      const auto kernel = is_shared ? walk_leaves<true, 1>
                          : are_few ? walk_leaves<false, 2>
                                    : walk_leaves<false, 1>;
      kernel<<<std::min(step, walk.end_leaf() - first), (are_few ? 2 : 1) * warp_lanes, 0,
               stream()>>>(walk, first, order);
      wait(doing);
    }
  }

  std::string card() const override {
    int device = 0;
    cudaDeviceProp properties{};
    check(cudaGetDevice(&device), doing);
    check(cudaGetDeviceProperties(&properties, device), doing);
    return {properties.uuid.bytes, sizeof properties.uuid.bytes};
  }

 private:
  Loops loops_;
  gravity::TreeBuilder<Loops> builder_;
  Buffer<vec2> tolerances_;
  Buffer<uint64_t> order_;
};

}  // namespace

std::unique_ptr<gravity::Solver> make_gravity_solver(Device& device) {
  return std::make_unique<CudaGravitySolver>(device);
}

}  // namespace corpuscle::cuda
