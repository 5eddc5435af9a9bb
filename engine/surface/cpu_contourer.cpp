#include <numeric>

#include "surface/marching_cubes.hpp"

namespace corpuscle::surface {
namespace {

MeshSize index_rows(const Contour& contour, uint32_t brick) {
  MeshSize size;
  for (int row = 0; row < brick_rows; ++row) {
    const CubeRow cubes = CubeRow::at(contour.field, brick, row);
    contour.rows[size_t{brick} * brick_rows + row] = {cubes.crossings(),
                                                      static_cast<uint16_t>(size.vertices),
                                                      static_cast<uint16_t>(size.triangles)};
    size = size + MeshSize{count_bits(cubes.crossings()), cubes.triangles(contour.cases)};
  }
  return size;
}

void list_triangles(const Contour& contour, uint32_t brick, uint32_t first_vertex, Triangle* out) {
  for (int row = 0; row < brick_rows; ++row) {
    const CubeRow cubes = CubeRow::at(contour.field, brick, row);
    for (int x = 0; x < brick_side; ++x) {
      const CubeCase edges = contour.cases[cubes.corners(x)];
      for (uint32_t i = 0; i < triangle_count(edges); ++i) {
        *out++ = first_vertex +
                 contour.triangle(brick, {x, row % brick_side, row / brick_side}, edges, i);
      }
    }
  }
}

}  // namespace

MeshSize CpuContourer::count(const BrickField& field, float isovalue, BrickKey end_key) {
  contour_ = {field,
              isovalue,
              cube_cases().data(),
              rows_.resize(size_t{field.count} * brick_rows),
              firsts_.resize(field.count + 1),
              end_key};
#pragma omp parallel for schedule(dynamic, 16)
  for (uint32_t brick = 0; brick < field.count; ++brick) {
    for (int corner = 0; corner < 8; ++corner) {
      field.neighbours[size_t{brick} * 8 + corner] = field.find_neighbour(brick, corner);
    }
    contour_.firsts[brick] = index_rows(contour_, brick);
  }
  contour_.firsts[field.count] = {};
  std::exclusive_scan(contour_.firsts, contour_.firsts + field.count + 1, contour_.firsts,
                      MeshSize{});
  return contour_.size();
}

void CpuContourer::write_triangles(Triangle* triangles, MeshSize before) const {
#pragma omp parallel for schedule(dynamic, 4)
  for (uint32_t brick = 0; brick < contour_.field.count; ++brick) {
    const uint64_t first = contour_.firsts[brick].triangles;
    if (contour_.size_of(brick).triangles > 0)
      list_triangles(contour_, brick, before.vertices, triangles + before.triangles + first);
  }
}

}  // namespace corpuscle::surface
