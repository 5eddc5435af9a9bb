#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>
#include <thrust/iterator/tabulate_output_iterator.h>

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

/// One of the 9 x 9 rows of points that a brick's cubes touch.
struct RowOfBlock {
  int corner;  ///< The neighbour that holds its first 8 points.
  int within;  ///< Its row there.

  __device__ explicit RowOfBlock(uint32_t number) {
    const uint32_t y = number % (surface::brick_side + 1);
    const uint32_t z = number / (surface::brick_side + 1);
    corner = (y >> 3) * 2 + (z >> 3) * 4;
    within = (z & 7) * surface::brick_side + (y & 7);
  }
};

__device__ uint32_t neighbour_for_lane(const surface::BrickField& field, uint32_t brick) {
  return field.neighbours[size_t{brick} * 8 + lane() % 8];
}

/// The inside bits of a brick's 9 x 9 rows of points, fetched once for the four cubes that use
/// each.
struct InsideRows {
  static constexpr int side = surface::brick_side + 1;
  uint16_t bits[side * side];

  /// Lane k gives the brick's neighbour k % 8.
  __device__ void load(const surface::BrickField& field, uint32_t neighbour) {
    constexpr int rounds = (side * side + warp_lanes - 1) / warp_lanes;
    uint32_t bytes[rounds][2];
#pragma unroll
    for (int k = 0; k < rounds; ++k) {
      const RowOfBlock row(min(k * warp_lanes + lane(), side * side - 1));
#pragma unroll
      for (int x = 0; x < 2; ++x) {
        const uint32_t holder = __shfl_sync(all_lanes, neighbour, row.corner + x);
        bytes[k][x] = holder == surface::no_brick
                          ? 0
                          : field.inside[size_t{holder} * surface::brick_rows + row.within];
      }
    }
#pragma unroll
    for (int k = 0; k < rounds; ++k) {
      if (k * warp_lanes + lane() < side * side)
        bits[k * warp_lanes + lane()] = bytes[k][0] | (bytes[k][1] & 1) << surface::brick_side;
    }
    __syncwarp();
  }
  __device__ surface::CubeRow cubes(int row) const {
    const uint16_t* here = bits + row + row / surface::brick_side;
    return {here[0], here[1], here[side], here[side + 1]};
  }
};

constexpr int indexing_warps = 8;

/// Leaves each brick's own size in `firsts`. Counts of vertices and triangles share one word.
__global__ void __launch_bounds__(indexing_warps* warp_lanes) index_rows(surface::Contour contour) {
  __shared__ InsideRows inside_of_warp[indexing_warps];
  const uint32_t brick = warp_in_grid();
  if (brick >= contour.field.count) return;
  InsideRows& inside = inside_of_warp[warp_in_block()];
  inside.load(contour.field, neighbour_for_lane(contour.field, brick));

  uint32_t total = 0;
  for (int row = lane(); row < surface::brick_rows; row += warp_lanes) {
    const surface::CubeRow cubes = inside.cubes(row);
    const uint32_t own = count_bits(cubes.crossings()) | cubes.triangles(contour.cases) << 16;
    const uint32_t through = total + warp_inclusive_sum(own);
    const uint32_t before = through - own;
    contour.rows[size_t{brick} * surface::brick_rows + row] = {cubes.crossings(), uint16_t(before),
                                                               uint16_t(before >> 16)};
    total = __shfl_sync(all_lanes, through, warp_lanes - 1);
  }
  if (lane() == 0) contour.firsts[brick] = {total & 0xffff, total >> 16};
  if (lane() == 0 && brick == 0) contour.firsts[contour.field.count] = {};
}

/// Takes the running sums of the bricks' sizes. The sum before the first brick that is not owned is
/// the size of the mesh, and posting it from here saves a launch.
struct StoreFirst {
  surface::Contour contour;
  MailSlot<surface::MeshSize> size;

  __device__ void operator()(ptrdiff_t brick, const surface::MeshSize& first) const {
    contour.firsts[brick] = first;
    const bool is_past_owned = brick == contour.field.count || !contour.owns(brick);
    if (is_past_owned && (brick == 0 || contour.owns(brick - 1))) size.post(first);
  }
};

/// What numbers the vertices of a brick's cubes, which lie in 9 x 9 rows of two bricks along x.
struct VertexRows {
  static constexpr int side = surface::brick_side + 1;
  uint2 rows[2 * side * side];  ///< the crossings, and the first vertex
  /// For each edge of a cube: how far on its row is, its first bit there, and its step along x.
  uchar4 edges[12];

  __device__ void list_edges() {
    if (lane() >= 12) return;
    const ivec3 offset = surface::corner_offset(surface::edge_start(lane()));
    edges[lane()] = make_uchar4(2 * (offset.y + side * offset.z), lane() / 4 * surface::brick_side,
                                offset.x, 0);
  }

  __device__ void load(const surface::Contour& contour, uint32_t neighbour, uint32_t first_vertex) {
    const uint32_t own_first =
        neighbour == surface::no_brick ? 0 : first_vertex + contour.firsts[neighbour].vertices;
    constexpr int rounds = (2 * side * side + warp_lanes - 1) / warp_lanes;
    uint2 found[rounds];
    int corners[rounds];
#pragma unroll
    for (int k = 0; k < rounds; ++k) {
      const RowOfBlock row(min(k * warp_lanes + lane(), 2 * side * side - 1) / 2);
      corners[k] = row.corner + lane() % 2;
      const uint32_t holder = __shfl_sync(all_lanes, neighbour, corners[k]);
      found[k] = holder == surface::no_brick
                     ? uint2{}
                     : reinterpret_cast<const uint2*>(
                           contour.rows)[size_t{holder} * surface::brick_rows + row.within];
    }
#pragma unroll
    for (int k = 0; k < rounds; ++k) {
      const uint32_t first = __shfl_sync(all_lanes, own_first, corners[k]);
      if (k * warp_lanes + lane() < 2 * side * side)
        rows[k * warp_lanes + lane()] = {found[k].x, first + (found[k].y & 0xffff)};
    }
  }

  /// As Contour::vertex_index.
  __device__ uint32_t vertex_index(uint32_t row, uint32_t x, uint32_t edge) const {
    const uchar4 way = edges[edge];
    x += way.z;
    const uint2 found = rows[2 * (row + row / surface::brick_side) + way.x + (x >> 3)];
    return found.y + __popc(found.x & ((1U << (way.y + (x & 7))) - 1));
  }
};

struct TriangleMemory {
  VertexRows vertices;
  InsideRows inside;
  uint16_t row_firsts[surface::brick_rows];
};

/// A lane takes a triangle and searches for its cube, which keeps all lanes busy and writes in
/// order.
__device__ void list_brick(const surface::Contour& contour, uint32_t brick, uint32_t first_vertex,
                           TriangleMemory& memory, Triangle* triangles) {
  const uint32_t neighbour = neighbour_for_lane(contour.field, brick);
  const uint32_t count = contour.size_of(brick).triangles;
  if (count == 0) return;
  triangles += contour.firsts[brick].triangles;
  const surface::RowIndex* own_rows = contour.rows + size_t{brick} * surface::brick_rows;
  const uint16_t firsts[] = {own_rows[lane()].first_triangle,
                             own_rows[warp_lanes + lane()].first_triangle};
  memory.vertices.load(contour, neighbour, first_vertex);
  memory.row_firsts[lane()] = firsts[0];
  memory.row_firsts[warp_lanes + lane()] = firsts[1];
  memory.inside.load(contour.field, neighbour);

  for (uint32_t triangle = lane(); triangle < count; triangle += warp_lanes) {
    const int row = last_at_most<surface::brick_rows>(
        triangle, [&](int each) { return memory.row_firsts[each]; });
    const surface::CubeRow cubes = memory.inside.cubes(row);
    // The four rows' bits lie in a byte each, so that one product gathers the corners of a cube.
    const uint32_t low = __byte_perm(cubes.here | cubes.above_y << 16,
                                     cubes.above_z | cubes.above_both << 16, 0x6420);
    const uint32_t high = __byte_perm((cubes.here | cubes.above_y << 16) >> 1,
                                      (cubes.above_z | cubes.above_both << 16) >> 1, 0x6420);
    uint32_t which = triangle - memory.row_firsts[row];
    int x = 0;
    surface::CubeCase edges = 0;
    for (uint32_t left = cubes.crossed(); which >= surface::triangle_count(edges);
         left &= left - 1) {
      which -= surface::triangle_count(edges);
      x = __ffs(left) - 1;
      const uint32_t pairs = (low >> x & 0x01010101) + 2 * (high >> x & 0x01010101);
      edges = contour.cases[pairs * 0x01041040 >> 24];
    }
    const auto three = static_cast<uint32_t>(edges >> (12 * which));
    triangles[triangle] = {memory.vertices.vertex_index(row, x, three & 15),
                           memory.vertices.vertex_index(row, x, three >> 4 & 15),
                           memory.vertices.vertex_index(row, x, three >> 8 & 15)};
  }
}

__global__ void __maxnreg__(48)
    list_triangles(BrickTickets bricks, surface::Contour contour, uint32_t first_vertex,
                   Triangle* __restrict__ triangles) {
  __shared__ TriangleMemory memory_of_warp[bricks_per_block];
  TriangleMemory& memory = memory_of_warp[warp_in_block()];
  memory.vertices.list_edges();
  bricks.for_each(
      [&](uint32_t brick) { list_brick(contour, brick, first_vertex, memory, triangles); });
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
  index_rows<<<blocks_for(field.count, indexing_warps), indexing_warps * warp_lanes, 0, stream()>>>(
      contour_);
  const auto firsts = thrust::make_tabulate_output_iterator(
      StoreFirst{contour_, mailbox_.slot<surface::MeshSize>()});
  run_cub(workspace_, doing, [&](void* workspace, size_t& bytes) {
    return cub::DeviceScan::ExclusiveScan(workspace, bytes, contour_.firsts, firsts,
                                          ::cuda::std::plus<>(), surface::MeshSize{},
                                          field.count + 1, stream());
  });
  return mailbox_.receive<surface::MeshSize>(doing);
}

void Contourer::write_triangles(Triangle* triangles, surface::MeshSize before, cudaStream_t on) {
  launch_over_bricks<list_triangles>(queue_, contour_.field.count, on, contour_,
                                     static_cast<uint32_t>(before.vertices),
                                     triangles + before.triangles);
}

}  // namespace corpuscle::cuda
