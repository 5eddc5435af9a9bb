#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>

#include "cuda/primitives/cub_workspace.cuh"
#include "cuda/surface/brick_launch.cuh"
#include "cuda/surface/contourer.hpp"

namespace corpuscle::cuda {
namespace {

constexpr const char* doing = "counting a surface's triangles";

__global__ void find_neighbours(BrickField field) {
  const size_t slot = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (slot / 8 < field.count) field.neighbours[slot] = field.find_neighbour(slot / 8, slot % 8);
}

/// The inside bits of a brick's 9 x 9 rows of points, fetched once for the four cubes that use
/// each.
struct InsideRows {
  static constexpr int side = brick_side + 1;
  uint16_t bits[side * side];

  __device__ void load(const BrickField& field, uint32_t brick) {
    for (int i = lane(); i < side * side; i += warp_lanes) {
      bits[i] = field.inside_row(brick, i % side, i / side);
    }
    __syncwarp();
  }
  __device__ CubeRow cubes(int row) const {
    const uint16_t* here = bits + row + row / brick_side;
    return {here[0], here[1], here[side], here[side + 1]};
  }
};

/// Leaves each brick's own size in `firsts`. Counts of vertices and triangles share one word.
__global__ void __launch_bounds__(brick_block_threads) index_rows(Contour contour) {
  __shared__ InsideRows inside_of_warp[bricks_per_block];
  const uint32_t brick = warp_in_grid();
  if (brick >= contour.field.count) return;
  InsideRows& inside = inside_of_warp[warp_in_block()];
  inside.load(contour.field, brick);

  uint32_t total = 0;
  for (int row = lane(); row < brick_rows; row += warp_lanes) {
    const CubeRow cubes = inside.cubes(row);
    const uint32_t own = count_bits(cubes.crossings()) | cubes.triangles(contour.cases) << 16;
    const uint32_t through = total + warp_inclusive_sum(own);
    const uint32_t before = through - own;
    contour.rows[size_t{brick} * brick_rows + row] = {cubes.crossings(), uint16_t(before),
                                                      uint16_t(before >> 16)};
    total = __shfl_sync(all_lanes, through, warp_lanes - 1);
  }
  if (lane() == 0) contour.firsts[brick] = {total & 0xffff, total >> 16};
  if (lane() == 0 && brick == 0) contour.firsts[contour.field.count] = {};
}

/// A lane takes a triangle and searches for its cube, which keeps all lanes busy and writes in
/// order.
__global__ void __launch_bounds__(brick_block_threads)
    list_triangles(Contour contour, Triangle* __restrict__ triangles) {
  __shared__ InsideRows inside_of_warp[bricks_per_block];
  __shared__ uint16_t firsts_of_warp[bricks_per_block][brick_rows];
  const uint32_t brick = warp_in_grid();
  if (brick >= contour.field.count) return;
  const uint64_t first = contour.firsts[brick].triangles;
  const uint32_t count = contour.firsts[brick + 1].triangles - first;
  if (count == 0) return;

  InsideRows& inside = inside_of_warp[warp_in_block()];
  uint16_t* row_firsts = firsts_of_warp[warp_in_block()];
  for (int row = lane(); row < brick_rows; row += warp_lanes) {
    row_firsts[row] = contour.rows[size_t{brick} * brick_rows + row].first_triangle;
  }
  inside.load(contour.field, brick);

  for (uint32_t triangle = lane(); triangle < count; triangle += warp_lanes) {
    const int row = last_at_most<brick_rows>(triangle, [&](int each) { return row_firsts[each]; });
    const CubeRow cubes = inside.cubes(row);
    uint32_t which = triangle - row_firsts[row];
    int x = 0;
    CubeCase edges = contour.cases[cubes.corners(0)];
    while (which >= triangle_count(edges)) {
      which -= triangle_count(edges);
      edges = contour.cases[cubes.corners(++x)];
    }
    triangles[first + triangle] =
        contour.triangle(brick, {x, row % brick_side, row / brick_side}, edges, which);
  }
}

}  // namespace

MeshSize Contourer::count(const BrickField& field, float isovalue) {
  contour_ = {field, isovalue, cases_.data(), rows_.resize(size_t{field.count} * brick_rows),
              firsts_.resize(field.count + 1)};
  constexpr int threads = 256;
  find_neighbours<<<blocks_for(size_t{field.count} * 8, threads), threads, 0, stream()>>>(field);
  launch_per_brick(index_rows, field.count, contour_);
  run_cub(workspace_, doing, [&](void* workspace, size_t& bytes) {
    return cub::DeviceScan::ExclusiveScan(workspace, bytes, contour_.firsts, ::cuda::std::plus<>(),
                                          MeshSize{}, field.count + 1, stream());
  });
  return size_.fetch(contour_.firsts + field.count, doing);
}

void Contourer::write_triangles(Triangle* triangles) const {
  launch_per_brick(list_triangles, contour_.field.count, contour_, triangles);
}

}  // namespace corpuscle::cuda
