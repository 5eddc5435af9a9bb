#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>

#include "cuda/primitives/cub_workspace.cuh"
#include "cuda/surface/brick_launch.cuh"
#include "cuda/surface/contourer.hpp"

namespace corpuscle::cuda {
namespace {

constexpr const char* doing = "counting a surface's triangles";

__global__ void find_neighbours(surface::BrickField field) {
  const size_t slot = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (slot / 8 < field.count) field.neighbours[slot] = field.find_neighbour(slot / 8, slot % 8);
}

/// The inside bits of a brick's 9 x 9 rows of points, fetched once for the four cubes that use
/// each.
struct InsideRows {
  static constexpr int side = surface::brick_side + 1;
  uint16_t bits[side * side];

  __device__ void load(const surface::BrickField& field, uint32_t brick) {
    for (int i = lane(); i < side * side; i += warp_lanes) {
      bits[i] = field.inside_row(brick, i % side, i / side);
    }
    __syncwarp();
  }
  __device__ surface::CubeRow cubes(int row) const {
    const uint16_t* here = bits + row + row / surface::brick_side;
    return {here[0], here[1], here[side], here[side + 1]};
  }
};

/// Leaves each brick's own size in `firsts`. Counts of vertices and triangles share one word.
__global__ void __launch_bounds__(brick_block_threads) index_rows(surface::Contour contour) {
  __shared__ InsideRows inside_of_warp[bricks_per_block];
  const uint32_t brick = warp_in_grid();
  if (brick >= contour.field.count) return;
  InsideRows& inside = inside_of_warp[warp_in_block()];
  inside.load(contour.field, brick);

  uint32_t total = 0;
  for (int row = lane(); row < surface::brick_rows; row += warp_lanes) {
    const surface::CubeRow cubes = inside.cubes(row);
    const uint32_t own = surface::count_bits(cubes.crossings()) | cubes.triangles(contour.cases)
                                                                      << 16;
    const uint32_t through = total + warp_inclusive_sum(own);
    const uint32_t before = through - own;
    contour.rows[size_t{brick} * surface::brick_rows + row] = {cubes.crossings(), uint16_t(before),
                                                               uint16_t(before >> 16)};
    total = __shfl_sync(all_lanes, through, warp_lanes - 1);
  }
  if (lane() == 0) contour.firsts[brick] = {total & 0xffff, total >> 16};
  if (lane() == 0 && brick == 0) contour.firsts[contour.field.count] = {};
}

__global__ void report_size(surface::Contour contour, surface::MeshSize* size) {
  *size = contour.size();
}

/// What numbers the vertices of a brick's cubes, which lie in 9 x 9 rows of two bricks along x.
struct VertexRows {
  static constexpr int side = surface::brick_side + 1;
  uint2 rows[2 * side * side];  ///< the crossings, and the first vertex

  __device__ void load(const surface::Contour& contour, uint32_t brick, uint32_t first_vertex) {
    const uint32_t own = contour.field.neighbours[size_t{brick} * 8 + lane() % 8];
    const uint32_t own_first =
        own == surface::no_brick ? 0 : first_vertex + contour.firsts[own].vertices;
#pragma unroll
    for (int k = 0; k < (2 * side * side + warp_lanes - 1) / warp_lanes; ++k) {
      const int i = min(k * warp_lanes + lane(), 2 * side * side - 1);
      const ivec3 point(0, i / 2 % side, i / 2 / side);
      const int corner = i % 2 + (point.y >> 3) * 2 + (point.z >> 3) * 4;
      const uint32_t holder = __shfl_sync(all_lanes, own, corner);
      const uint32_t first = __shfl_sync(all_lanes, own_first, corner);
      if (holder == surface::no_brick || i != k * warp_lanes + lane()) continue;
      const surface::RowIndex row = contour.rows[surface::BrickField::row_of(holder, point)];
      rows[i] = {row.crossings, first + row.first_vertex};
    }
  }

  /// As Contour::vertex_index.
  __device__ uint32_t vertex_index(int row, int x, int edge) const {
    const ivec3 offset = surface::corner_offset(surface::edge_start(edge));
    x += offset.x;
    const uint2 found =
        rows[2 * (row + row / surface::brick_side + offset.y + side * offset.z) + (x >> 3)];
    return found.y + __popc(found.x & ((1U << (edge / 4 * surface::brick_side + (x & 7))) - 1));
  }
};

/// A lane takes a triangle and searches for its cube, which keeps all lanes busy and writes in
/// order.
__global__ void __launch_bounds__(brick_block_threads)
    list_triangles(surface::Contour contour, uint32_t first_vertex,
                   Triangle* __restrict__ triangles) {
  __shared__ InsideRows inside_of_warp[bricks_per_block];
  __shared__ VertexRows vertices_of_warp[bricks_per_block];
  __shared__ uint16_t firsts_of_warp[bricks_per_block][surface::brick_rows];
  const uint32_t brick = warp_in_grid();
  if (brick >= contour.field.count) return;
  const uint64_t first = contour.firsts[brick].triangles;
  const uint32_t count = contour.size_of(brick).triangles;
  if (count == 0) return;

  InsideRows& inside = inside_of_warp[warp_in_block()];
  VertexRows& vertices = vertices_of_warp[warp_in_block()];
  uint16_t* row_firsts = firsts_of_warp[warp_in_block()];
  for (int row = lane(); row < surface::brick_rows; row += warp_lanes) {
    row_firsts[row] = contour.rows[size_t{brick} * surface::brick_rows + row].first_triangle;
  }
  vertices.load(contour, brick, first_vertex);
  inside.load(contour.field, brick);

  for (uint32_t triangle = lane(); triangle < count; triangle += warp_lanes) {
    const int row =
        last_at_most<surface::brick_rows>(triangle, [&](int each) { return row_firsts[each]; });
    const surface::CubeRow cubes = inside.cubes(row);
    uint32_t which = triangle - row_firsts[row];
    int x = 0;
    surface::CubeCase edges = 0;
    for (uint32_t left = cubes.crossed(); which >= surface::triangle_count(edges);
         left &= left - 1) {
      which -= surface::triangle_count(edges);
      x = __ffs(left) - 1;
      edges = contour.cases[cubes.corners(x)];
    }
    const auto three = static_cast<int>(edges >> (12 * which));
    triangles[first + triangle] = {vertices.vertex_index(row, x, three & 15),
                                   vertices.vertex_index(row, x, three >> 4 & 15),
                                   vertices.vertex_index(row, x, three >> 8 & 15)};
  }
}

}  // namespace

surface::MeshSize Contourer::count(const surface::BrickField& field, float isovalue,
                                   surface::BrickKey end_key) {
  contour_ = {field,
              isovalue,
              cases_.data(),
              rows_.resize(size_t{field.count} * surface::brick_rows),
              firsts_.resize(field.count + 1),
              end_key};
  constexpr int threads = 256;
  find_neighbours<<<blocks_for(size_t{field.count} * 8, threads), threads, 0, stream()>>>(field);
  launch_per_brick(index_rows, field.count, contour_);
  run_cub(workspace_, doing, [&](void* workspace, size_t& bytes) {
    return cub::DeviceScan::ExclusiveScan(workspace, bytes, contour_.firsts, ::cuda::std::plus<>(),
                                          surface::MeshSize{}, field.count + 1, stream());
  });
  report_size<<<1, 1, 0, stream()>>>(contour_, size_.address());
  return size_.read(doing);
}

void Contourer::write_triangles(Triangle* triangles, surface::MeshSize before) const {
  launch_per_brick(list_triangles, contour_.field.count, contour_,
                   static_cast<uint32_t>(before.vertices), triangles + before.triangles);
}

}  // namespace corpuscle::cuda
