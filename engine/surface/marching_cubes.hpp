// Marching cubes over a BrickField, a row of eight cubes at a time.
//
// There is one vertex for each grid edge that crosses the surface. Vertices and triangles are
// numbered by brick, then row, then place in the row, so a mesh does not depend on scheduling.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "compute/buffer.hpp"
#include "compute/fast_math.hpp"
#include "data/mesh.hpp"
#include "surface/bricks.hpp"
#include "surface/quicksurf.hpp"

namespace corpuscle::surface {

/// The triangles of a cube: up to five triples of 4-bit edge numbers, and their count in the top
/// four bits. Edge 4a + k runs along axis a, and the bits of k place it on the next two axes.
using CubeCase = uint64_t;

/// Indexed by the cube's inside corners. Where a face has two inside corners on a diagonal, they
/// are always cut off separately. Both cubes of a face agree on that, so no hole can open.
const std::array<CubeCase, 256>& cube_cases();

CORPUSCLE_HD inline uint32_t triangle_count(CubeCase cube) {
  return cube >> 60;
}

/// The corner at which an edge starts.
CORPUSCLE_HD constexpr int edge_start(int edge) {
  const int rotated = (edge & 3) << (edge / 4 + 1);
  return (rotated | rotated >> 3) & 7;
}

/// The inside bits of the four rows of points around a row of cubes.
struct CubeRow {
  uint32_t here, above_y, above_z, above_both;

  CORPUSCLE_HD static CubeRow at(const BrickField& field, uint32_t brick, int row) {
    const int y = row % brick_side;
    const int z = row / brick_side;
    return {field.inside_row(brick, y, z), field.inside_row(brick, y + 1, z),
            field.inside_row(brick, y, z + 1), field.inside_row(brick, y + 1, z + 1)};
  }

  /// Bit 8a + x is set if the edge from point x along axis a crosses the surface.
  CORPUSCLE_HD uint32_t crossings() const {
    return ((here ^ here >> 1) & 0xff) | ((here ^ above_y) & 0xff) << 8 |
           ((here ^ above_z) & 0xff) << 16;
  }
  CORPUSCLE_HD uint32_t corners(int x) const {
    return (here >> x & 3) | (above_y >> x & 3) << 2 | (above_z >> x & 3) << 4 |
           (above_both >> x & 3) << 6;
  }
  /// A bit for each cube that has triangles.
  CORPUSCLE_HD uint32_t crossed() const {
    const uint32_t any = here | above_y | above_z | above_both;
    const uint32_t all = here & above_y & above_z & above_both;
    return (any | any >> 1) & ~(all & all >> 1) & 0xff;
  }
  CORPUSCLE_HD uint32_t triangles(const CubeCase* cases) const {
    if (crossed() == 0) return 0;
    uint32_t sum = 0;
    for (int x = 0; x < brick_side; ++x) sum += triangle_count(cases[corners(x)]);
    return sum;
  }
};

struct alignas(8) RowIndex {
  uint32_t crossings;
  uint16_t first_vertex;  ///< counted within the brick, as is first_triangle
  uint16_t first_triangle;
};

/// A grid edge, by its first point within a brick.
struct Edge {
  ivec3 start;
  ivec3 direction;

  CORPUSCLE_HD static Edge of_crossing(int row, int bit) {
    return {{bit % brick_side, row % brick_side, row / brick_side},
            corner_offset(1 << (bit / brick_side))};
  }
};

/// Where the surface crosses an edge, within the brick, and which way the edge leads out.
struct Crossing {
  vec3 point;
  vec3 outward;
};

/// The last place below `count` that passes a test which only the first few pass, or else 0.
template <class Test>
CORPUSCLE_HD uint32_t last_place(uint32_t count, Test passes) {
  uint32_t low = 0;
  for (uint32_t high = count; high - low > 1;) {
    const uint32_t middle = low + (high - low) / 2;
    (passes(middle) ? low : high) = middle;
  }
  return low;
}

/// A field, with the numbering of its mesh.
struct Contour {
  BrickField field;
  float isovalue = 0;
  const CubeCase* cases = nullptr;
  RowIndex* rows = nullptr;    ///< 64 a brick
  MeshSize* firsts = nullptr;  ///< what comes before each brick, and lastly the whole
  /// The bricks from this key on are numbered, but are no part of the mesh.
  BrickKey end_key = no_key;

  CORPUSCLE_HD bool owns(uint32_t brick) const { return field.keys[brick] < end_key; }
  /// The size of a brick's part of the mesh.
  CORPUSCLE_HD MeshSize size_of(uint32_t brick) const {
    const MeshSize from = firsts[brick];
    const MeshSize to = firsts[brick + 1];
    const uint64_t share = owns(brick) ? 1 : 0;
    return {share * (to.vertices - from.vertices), share * (to.triangles - from.triangles)};
  }
  CORPUSCLE_HD MeshSize size() const {
    if (end_key == no_key || owns(field.count - 1)) return firsts[field.count];
    uint32_t low = 0;
    for (uint32_t high = field.count; low < high;) {
      const uint32_t middle = low + (high - low) / 2;
      owns(middle) ? low = middle + 1 : high = middle;
    }
    return firsts[low];
  }

  CORPUSCLE_HD Crossing crossing(uint32_t brick, const Edge& edge) const {
    const float from = field.value(brick, edge.start);
    const float to = field.value(brick, edge.start + edge.direction);
    const vec3 direction(edge.direction);
    return {vec3(edge.start) + direction * ((isovalue - from) / (to - from)),
            from > to ? direction : -direction};
  }

  /// The grid edge on which a vertex lies. It sets `brick` to the brick that holds the edge.
  CORPUSCLE_HD Edge edge_of_vertex(uint64_t vertex, uint32_t& brick) const {
    brick = last_place(field.count, [&](uint32_t k) { return firsts[k].vertices <= vertex; });
    const auto within = static_cast<uint32_t>(vertex - firsts[brick].vertices);
    const RowIndex* own = rows + size_t{brick} * brick_rows;
    const uint32_t row =
        last_place(brick_rows, [&](uint32_t k) { return own[k].first_vertex <= within; });
    uint32_t bits = own[row].crossings;
    for (uint32_t k = own[row].first_vertex; k < within; ++k) bits &= bits - 1;
    return Edge::of_crossing(static_cast<int>(row), lowest_bit(bits));
  }

  CORPUSCLE_HD uint32_t vertex_index(uint32_t brick, ivec3 cube, int edge) const {
    const ivec3 point = cube + corner_offset(edge_start(edge));
    const uint32_t owner = field.holder(brick, point);
    const RowIndex row = rows[BrickField::row_of(owner, point)];
    const uint32_t earlier = (1U << (edge / 4 * brick_side + (point.x & 7))) - 1;
    return static_cast<uint32_t>(firsts[owner].vertices) + row.first_vertex +
           count_bits(row.crossings & earlier);
  }

  CORPUSCLE_HD Triangle triangle(uint32_t brick, ivec3 cube, CubeCase edges, uint32_t which) const {
    const auto three = static_cast<int>(edges >> (12 * which) & 0xfff);
    return {vertex_index(brick, cube, three & 15), vertex_index(brick, cube, three >> 4 & 15),
            vertex_index(brick, cube, three >> 8)};
  }
};

/// Marching cubes for any BrickField: it numbers the mesh and writes its triangles. Vertices are
/// left to the field's owner, who knows their normals and colours.
class CpuContourer {
 public:
  explicit CpuContourer(Device& device) : rows_(device), firsts_(device) {}

  /// Fills in the field's neighbours, and gives the size of its mesh.
  MeshSize count(const BrickField& field, float isovalue, BrickKey end_key = no_key);
  /// `before` is the size of what precedes this part in a larger mesh.
  void write_triangles(Triangle* triangles, MeshSize before = {}) const;
  const Contour& contour() const { return contour_; }

 private:
  Buffer<RowIndex> rows_;
  Buffer<MeshSize> firsts_;
  Contour contour_;
};

}  // namespace corpuscle::surface
