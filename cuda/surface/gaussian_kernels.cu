#include "cuda/surface/brick_launch.cuh"
#include "cuda/surface/gaussian_kernels.hpp"

namespace corpuscle::cuda {
namespace {

/// A Gaussian's factors along the three axes of a brick.
struct Factors {
  float4 x[2];
  float2 y[4];
  float z[brick_side];
  float4 padding;  // spreads the lanes' stores over the banks of shared memory
};

/// Lanes first take a Gaussian each and tabulate its 24 factors. Then each lane sums two rows of
/// the brick over those Gaussians, which costs one multiply-add for each point and Gaussian.
__global__ void __launch_bounds__(brick_block_threads)
    sum_gaussians(SurfaceGrid grid, BrickMembers lists, BrickField field) {
  __shared__ Factors factors_of_warp[bricks_per_block][warp_lanes];
  const uint32_t brick = warp_in_grid();
  if (brick >= field.count) return;
  Factors* factors = factors_of_warp[warp_in_block()];
  const vec3 corner = brick_corner(field.keys[brick]);
  const uint32_t end = lists.starts[brick + 1];

  float sums[2][brick_side] = {};
  for (uint32_t batch = lists.starts[brick]; batch < end; batch += warp_lanes) {
    if (batch + lane() < end) {
      const Gaussian gaussian = lists.gaussians[lists.members[batch + lane()]];
      const float steepness = grid.steepness(gaussian);
      auto* quads = reinterpret_cast<float4*>(&factors[lane()]);
#pragma unroll
      for (int quad = 0; quad < 6; ++quad) {
        const auto at = [&](int i) {
          return axis_factor(corner[quad / 2] + (quad % 2 * 4 + i), gaussian.centre[quad / 2],
                             gaussian.reach, steepness);
        };
        quads[quad] = {at(0), at(1), at(2), at(3)};
      }
    }
    __syncwarp();
    const int count = min(end - batch, uint32_t{warp_lanes});
#pragma unroll 4
    for (int i = 0; i < count; ++i) {
      const float4 low = factors[i].x[0];
      const float4 high = factors[i].x[1];
      const float2 y = factors[i].y[lane() % 4];
      const float z = factors[i].z[lane() / 4];
      const float along[brick_side] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
#pragma unroll
      for (int x = 0; x < brick_side; ++x) {
        sums[0][x] += z * y.x * along[x];
        sums[1][x] += z * y.y * along[x];
      }
    }
    __syncwarp();
  }

  if (grid.is_cut) {
#pragma unroll
    for (int k = 0; k < 2 * brick_side; ++k) {
      if (grid.is_cut_at(corner +
                         vec3(k % brick_side, lane() % 4 * 2 + k / brick_side, lane() / 4)))
        sums[k / brick_side][k % brick_side] = 0;
    }
  }
  const size_t row = size_t{brick} * brick_rows + 2 * lane();
  auto* values = reinterpret_cast<float4*>(field.values + row * brick_side);
  uint32_t inside = 0;
#pragma unroll
  for (int quad = 0; quad < 4; ++quad) {
    const float* four = &sums[quad / 2][quad % 2 * 4];
    values[quad] = {four[0], four[1], four[2], four[3]};
#pragma unroll
    for (int i = 0; i < 4; ++i) inside |= uint32_t{four[i] > grid.isovalue} << (4 * quad + i);
  }
  *reinterpret_cast<uint16_t*>(field.inside + row) = inside;
}

struct Box {
  vec3 low;
  vec3 high;

  __device__ bool is_reached_by(vec3 centre, float reach) const {
    const vec3 gap = centre - glm::clamp(centre, low, high);
    return glm::dot(gap, gap) <= reach * reach;
  }
};

/// The box around the edges of all lanes, found as one mask of the planes that they touch.
__device__ Box box_around(const Edge& edge) {
  const auto planes = [](ivec3 point) {
    return 1U << point.x | 1U << (point.y + 9) | 1U << (point.z + 18);
  };
  const uint32_t touched = warp_reduce(planes(edge.start) | planes(edge.start + edge.direction),
                                       [](uint32_t a, uint32_t b) { return a | b; });
  Box box;
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    const uint32_t bits = touched >> (9 * axis) & 0x1ff;
    box.low[axis] = __ffs(bits) - 1;
    box.high[axis] = 31 - __clz(bits);
  }
  return box;
}

__device__ Edge edge_of_vertex(const RowIndex* rows, uint32_t vertex) {
  const int row =
      last_at_most<brick_rows>(vertex, [&](int each) { return rows[each].first_vertex; });
  uint32_t bits = rows[row].crossings;
  for (uint32_t skip = vertex - rows[row].first_vertex; skip > 0; --skip) bits &= bits - 1;
  return Edge::of_crossing(row, __ffs(bits) - 1);
}

/// A lane takes a vertex. For each 32 vertices, the brick's Gaussians that reach them are packed
/// into shared memory, 32 at a time, and every lane sums those.
__global__ void __launch_bounds__(brick_block_threads)
    blend_vertices(SurfaceGrid grid, BrickMembers lists, const Rgba* __restrict__ colours,
                   Contour contour, Vertex* __restrict__ vertices) {
  __shared__ BlendTerm terms_of_warp[bricks_per_block][warp_lanes];
  __shared__ RowIndex rows_of_warp[bricks_per_block][brick_rows];
  const uint32_t brick = warp_in_grid();
  if (brick >= contour.field.count) return;
  const uint64_t first = contour.firsts[brick].vertices;
  const uint32_t count = contour.firsts[brick + 1].vertices - first;
  if (count == 0) return;

  BlendTerm* terms = terms_of_warp[warp_in_block()];
  RowIndex* rows = rows_of_warp[warp_in_block()];
  for (int row = lane(); row < brick_rows; row += warp_lanes) {
    rows[row] = contour.rows[size_t{brick} * brick_rows + row];
  }
  __syncwarp();
  const ivec3 corner = brick_corner(contour.field.keys[brick]);
  const uint32_t begin = lists.starts[brick];
  const uint32_t end = lists.starts[brick + 1];

  for (uint32_t group = 0; group < count; group += warp_lanes) {
    const uint32_t vertex = group + lane();
    const Edge edge = edge_of_vertex(rows, min(vertex, count - 1));
    const Box box = box_around(edge);
    Blend blend(contour.crossing(brick, edge));

    for (uint32_t batch = begin; batch < end; batch += warp_lanes) {
      const uint32_t member = lists.members[min(batch + lane(), end - 1)];
      const Gaussian gaussian = lists.gaussians[member];
      const Rgba colour = colours[member];
      const vec3 centre = gaussian.centre - vec3(corner);
      const bool near = batch + lane() < end && box.is_reached_by(centre, gaussian.reach);
      const uint32_t near_lanes = __ballot_sync(all_lanes, near);
      if (near) {
        terms[__popc(near_lanes & ((1U << lane()) - 1))] =
            BlendTerm::of(centre, grid.steepness(gaussian), colour);
      }
      __syncwarp();
      const int near_count = __popc(near_lanes);
#pragma unroll 4
      for (int i = 0; i < near_count; ++i) blend.add(terms[i]);
      __syncwarp();
    }
    if (vertex < count) {
      vertices[first + vertex] = blend.vertex(grid, corner, colours[lists.members[begin]]);
    }
  }
}

}  // namespace

void sample_density(const SurfaceGrid& grid, const BrickMembers& lists, const BrickField& field) {
  launch_per_brick(sum_gaussians, field.count, grid, lists, field);
}

void write_vertices(const SurfaceGrid& grid, const BrickMembers& lists, const Rgba* colours,
                    const Contour& contour, Vertex* vertices) {
  launch_per_brick(blend_vertices, contour.field.count, grid, lists, colours, contour, vertices);
}

}  // namespace corpuscle::cuda
