// In three dimensions a warp measures each cell, with a lane for the face of each of its nearest
// neighbours. It leaves those with ties, or with an unusual size, to a thread's own polyhedron.
#include "cuda/primitives/loops.cuh"
#include "cuda/primitives/warp.cuh"
#include "cuda/tissue/providers.hpp"
#include "tissue/voronoi/voronoi_system_on.hpp"

namespace corpuscle::tissue {
namespace {

using cuda::all_lanes;
using cuda::lane;
using cuda::warp_lanes;

constexpr int most_near = 2 * warp_lanes;
constexpr int most_sides = 12;
constexpr int cells_a_block = 4;

struct CellMemory {
  Bisector near[most_near];  ///< nearest first
  union {
    struct {
      Bisector found[most_near];
      uint32_t keys[most_near];
      uint32_t count;
    } unsorted;
    struct {
      vec2 points[most_sides][warp_lanes];
      uint8_t labels[most_sides][warp_lanes];  ///< of the side that starts at each
    } faces;
  };
};

/// Sorts the neighbours within reach into `memory.near`. Gives their count, or 0 if they are too
/// many, or if any coincide or cannot be put in order.
__device__ int sort_near(const SiteGrid& grid, uint32_t slot, float reach, CellMemory& memory) {
  auto& [found, keys, count] = memory.unsorted;
  if (lane() == 0) count = 0;
  __syncwarp();
  bool is_bad = false;
  grid.for_each_near(
      grid.sites[slot].site, reach,
      [&](uint32_t other, vec3 offset) {
        const float squared = glm::dot(offset, offset);
        is_bad = is_bad || (squared == 0 && other != slot);
        if (squared == 0 || squared > reach * reach) return;
        const uint32_t place = atomicAdd(&memory.unsorted.count, 1);
        if (place >= most_near) return;
        memory.unsorted.found[place] = {offset, other};
        memory.unsorted.keys[place] = (bits_of_float(squared) & ~255U) | (other & 255);
      },
      lane(), warp_lanes);
  __syncwarp();
  const int all = static_cast<int>(count);
  if (all > most_near || __any_sync(all_lanes, is_bad)) return 0;
  const glm::uvec2 own(lane() < all ? keys[lane()] : 0,
                       lane() + warp_lanes < all ? keys[lane() + warp_lanes] : 0);
  glm::ivec2 places(0);
  for (int k = 0; k < all; ++k)
    places += glm::ivec2(keys[k] < own.x ? 1 : 0, keys[k] < own.y ? 1 : 0);
  // Equal keys would share a place.
  if (2 * cuda::warp_sum(static_cast<uint32_t>(places.x + places.y)) !=
      static_cast<uint32_t>(all * (all - 1)))
    return 0;
  if (lane() < all) memory.near[places.x] = found[lane()];
  if (lane() + warp_lanes < all) memory.near[places.y] = found[lane() + warp_lanes];
  __syncwarp();
  return all;
}

/// One lane's polygon, within the plane of its bisector. Corners stay where they are in memory, and
/// the digits of one number list their places in order, followed by those that are free.
class LaneFace {
 public:
  __device__ LaneFace(CellMemory& memory, bool exists, float half_side)
      : memory_(memory),
        foot_(0.5F * memory.near[exists ? lane() : 0].offset),
        size_(exists ? 4 : 0) {
    const vec3 normal = foot_ * inverse_root(glm::dot(foot_, foot_));
    const vec3 across =
        fabsf(normal.x) < 0.6F ? vec3(0, normal.z, -normal.y) : vec3(-normal.z, 0, normal.x);
    u_ = across * inverse_root(glm::dot(across, across));
    v_ = glm::cross(normal, u_);
    for (int k = 0; k < 4; ++k)
      point(k) = half_side * vec2(k == 0 || k == 3 ? 1 : -1, k < 2 ? 1 : -1);
  }

  __device__ int size() const { return size_; }
  __device__ bool is_doubtful() const { return is_doubtful_; }
  __device__ vec3 corner(int k) const { return foot_ + point(k).x * u_ + point(k).y * v_; }
  __device__ uint8_t& label(int k) const { return memory_.faces.labels[place(k)][lane()]; }

  __device__ float squared_radius() const {
    float most = 0;
    for (int k = 0; k < size_; ++k) most = fmaxf(most, glm::dot(point(k), point(k)));
    return size_ > 0 ? most + glm::dot(foot_, foot_) : 0;
  }
  __device__ float area() const {
    float twice = 0;
    for (int k = 2; k < size_; ++k) twice += cross(point(k - 1) - point(0), point(k) - point(0));
    return twice / 2;
  }

  /// A corner that is as near to the plane as `tie` makes the face doubtful. Gives whether it cut.
  __device__ bool cut(int number, float tie) {
    const vec3 offset = memory_.near[number].offset;
    const vec2 normal(glm::dot(u_, offset), glm::dot(v_, offset));
    const float level = glm::dot(0.5F * offset - foot_, offset);
    const auto beyond = [&](vec2 each) {
      return fmaf(normal.x, each.x, fmaf(normal.y, each.y, -level));
    };
    uint32_t lost = 0;
    float nearest = tie;
    uint64_t left = order_;
    for (int k = 0; k < size_; ++k, left >>= 4) {
      const float excess = beyond(memory_.faces.points[left & 15][lane()]);
      lost |= (excess > 0 ? 1U : 0U) << k;
      nearest = fminf(nearest, fabsf(excess));
    }
    is_doubtful_ = is_doubtful_ || nearest < tie;
    if (lost == 0) return false;
    const int kept = size_ - __popc(lost);
    const uint32_t run_starts = (lost << 1 | lost >> (size_ - 1)) & ~lost & ((1U << size_) - 1);
    if (__popc(run_starts) != 1 || kept + 2 > most_sides) {
      is_doubtful_ = is_doubtful_ || kept > 0;
      size_ = 0;
      return true;
    }
    // The corners that are kept come first.
    const int turn = 4 * (__ffs(run_starts) - 1);
    const uint64_t used = (uint64_t{1} << 4 * size_) - 1;
    order_ = (order_ & ~used) | (((order_ & used) >> turn | order_ << (4 * size_ - turn)) & used);
    const auto crossing = [&](vec2 inner, vec2 outer) {
      return inner + beyond(inner) * reciprocal(beyond(inner) - beyond(outer)) * (outer - inner);
    };
    const vec2 leaving = crossing(point(kept - 1), point(kept));
    const vec2 entering = crossing(point(0), point(size_ - 1));
    label(kept + 1) = label(size_ - 1);
    label(kept) = number;
    point(kept) = leaving;
    point(kept + 1) = entering;
    size_ = kept + 2;
    return true;
  }

 private:
  __device__ uint32_t place(int k) const { return order_ >> 4 * k & 15; }
  __device__ vec2& point(int k) const { return memory_.faces.points[place(k)][lane()]; }

  CellMemory& memory_;
  vec3 foot_;
  vec3 u_;
  vec3 v_;
  uint64_t order_ = 0xBA9876543210;
  int size_;
  bool is_doubtful_ = false;
};

/// Gives false, having done nothing, if it must leave the cell to a thread's own polyhedron.
__device__ bool measure_by_faces(const PullArrays& all, uint32_t slot, CellMemory& memory) {
  const float spacing = all.cutter.spacing;
  const float reach = 2.25F * spacing;
  const int count = sort_near(all.cutter.grid, slot, reach, memory);
  if (count == 0) return false;
  LaneFace face(memory, lane() < count, 0.51F * reach);
  const auto bound = [&] { return -4 * cuda::warp_least(-face.squared_radius()); };
  bool lacks_lane = false;
  for (int number = 0; number < count; ++number) {
    const vec3 offset = memory.near[number].offset;
    if (number >= 20 && number % 4 == 0 && glm::dot(offset, offset) > 1.001F * bound()) break;
    if (number != lane() && face.cut(number, 2e-6F * spacing * spacing))
      lacks_lane = lacks_lane || number >= warp_lanes;
    __syncwarp();
  }
  const uint32_t faces = __ballot_sync(all_lanes, face.size() > 0);
  const bool is_closed = static_cast<int>(cuda::warp_sum(static_cast<uint32_t>(face.size()))) ==
                         6 * (__popc(faces) - 2);
  if (__any_sync(all_lanes, lacks_lane || face.is_doubtful()) || bound() > reach * reach ||
      !is_closed)
    return false;

  CellPulls pulls(all, slot);
  CellReport& report = pulls.report;
  const Bisector side = memory.near[face.size() > 0 ? lane() : 0];
  const float area = face.area();
  report.shape.outline = {cuda::warp_sum(area * glm::length(side.offset)) / 6,
                          cuda::warp_sum(area)};
  report.shape.neighbours = cuda::lanes_before(faces);
  if (face.size() > 0) {
    FaceSlope slope(pulls, side, face.corner(0));
    vec3 from = face.corner(0);
    for (int k = 0; k < face.size(); ++k) {
      const vec3 to = face.corner(k + 1 < face.size() ? k + 1 : 0);
      slope.add_edge(from, to, memory.near[face.label(k)]);
      from = to;
    }
    slope.finish();
  }
  CellLoad& load = report.load;
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    load.virial.normal[axis] = cuda::warp_sum(load.virial.normal[axis]);
    load.virial.shear[axis] = cuda::warp_sum(load.virial.shear[axis]);
    pulls.own_force[axis] =
        cuda::warp_reduce(pulls.own_force[axis], [](int64_t a, int64_t b) { return a + b; });
  }
  load.edge_energy = cuda::warp_sum(load.edge_energy);
  load.border = cuda::warp_sum(load.border);
  report.shape.neighbours = __popc(faces);
  if (lane() == 0) pulls.finish();
  return true;
}

/// `left` gets the count of the slots that it leaves, and then those.
__global__ void __launch_bounds__(cells_a_block* warp_lanes, 8)
    measure_polyhedra(const __grid_constant__ PullArrays all, uint32_t count, uint32_t* left) {
  __shared__ CellMemory memories[cells_a_block];
  const uint32_t slot = cuda::warp_in_grid();
  if (slot >= count || all.cutter.grid.fault->is_taken != 0) return;
  if (!measure_by_faces(all, slot, memories[cuda::warp_in_block()]) && lane() == 0)
    left[1 + atomicAdd(left, 1)] = slot;
}

}  // namespace

struct MeasureLeftPolyhedra {
  template <int Capacity>
  using Room = MeasurePolyhedra::Room<Capacity>;

  MeasurePolyhedra job;
  const uint32_t* slots;

  template <int Capacity>
  CORPUSCLE_HD bool operator()(uint32_t k, Room<Capacity>& room) const {
    return job(slots[k], room);
  }
};

class WarpPolyhedronLoop {
 public:
  explicit WarpPolyhedronLoop(Device& device) : loops_(device), threads_(device), left_(device) {}

  void run(size_t count, const MeasurePolyhedra& job, const Progress& progress) {
    uint32_t* left = left_.resize(1 + count);
    threads_.clear(left);
    measure_polyhedra<<<cuda::blocks_for(count, cells_a_block), cells_a_block * warp_lanes, 0,
                        cuda::stream()>>>(job.all, count, left);
    if (const uint32_t rest = loops_.fetch(left); rest > 0)
      threads_.run(rest, MeasureLeftPolyhedra{job, left + 1}, progress);
  }

 private:
  cuda::Loops loops_;
  neighbours::CellLoop<cuda::Loops> threads_;
  Buffer<uint32_t> left_;
};

void provide_cuda_voronoi_system(Backend& backend) {
  backend.provide<VoronoiSystem, VoronoiSystemOn<cuda::Loops, WarpPolyhedronLoop>>();
}

}  // namespace corpuscle::tissue
