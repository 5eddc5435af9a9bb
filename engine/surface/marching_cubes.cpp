#include "surface/marching_cubes.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace corpuscle::surface {
namespace {

constexpr int no_edge = -1;
constexpr int cube_edges = 12;
using Successors = std::array<int, cube_edges>;

int edge_between(int corner, int other) {
  int edge = 4 * std::countr_zero(static_cast<unsigned>(corner ^ other));
  while (edge_start(edge) != (corner & other)) ++edge;
  return edge;
}

/// A face's corners, anticlockwise from outside the cube.
std::array<int, 4> face_corners(int axis, int side) {
  const int base = side << axis;
  const int u = 1 << (axis + (side == 1 ? 1 : 2)) % 3;
  const int v = 1 << (axis + (side == 1 ? 2 : 1)) % 3;
  return {base, base | u, base | u | v, base | v};
}

/// For each crossed edge, the next one along the surface's border. Each run of inside corners
/// around a face gets a segment of its own, from the edge before the run to the edge after it.
Successors link_crossings(int inside) {
  Successors next;
  next.fill(no_edge);
  for (int face = 0; face < 6; ++face) {
    const std::array<int, 4> corners = face_corners(face / 2, face % 2);
    const auto is_inside = [&](int i) { return (inside >> corners[i % 4] & 1) != 0; };
    const auto edge_after = [&](int i) {
      return edge_between(corners[i % 4], corners[(i + 1) % 4]);
    };
    for (int before = 0; before < 4; ++before) {
      if (is_inside(before) || !is_inside(before + 1)) continue;
      int last = before + 1;
      while (is_inside(last + 1)) ++last;
      next[edge_after(before)] = edge_after(last);
    }
  }
  return next;
}

bool share_a_face(int edge, int other) {
  const int differing = 1 << edge / 4 | 1 << other / 4 | (edge_start(edge) ^ edge_start(other));
  return differing != 7;
}

/// Turns a loop until a fan from its first edge has no diagonal in a face of the cube. The cube
/// beyond might have the same diagonal, and four triangles would then meet on it.
void choose_apex(std::vector<int>& loop) {
  const auto in_a_face = [&](int edge) { return share_a_face(loop[0], edge); };
  for (size_t turns = 0; turns < loop.size(); ++turns) {
    if (std::none_of(loop.begin() + 2, loop.end() - 1, in_a_face)) return;
    std::ranges::rotate(loop, loop.begin() + 1);
  }
}

CubeCase derive_case(int inside) {
  Successors next = link_crossings(inside);
  CubeCase result = 0;
  CubeCase count = 0;
  for (int start = 0; start < cube_edges; ++start) {
    std::vector<int> loop;
    for (int edge = start; next[edge] != no_edge; edge = std::exchange(next[edge], no_edge)) {
      loop.push_back(edge);
    }
    if (loop.empty()) continue;
    choose_apex(loop);
    for (size_t i = 2; i < loop.size(); ++i) {
      result |= static_cast<CubeCase>(loop[0] | loop[i - 1] << 4 | loop[i] << 8) << (12 * count++);
    }
  }
  return result | count << 60;
}

}  // namespace

const std::array<CubeCase, 256>& cube_cases() {
  static const auto cases = [] {
    std::array<CubeCase, 256> derived{};
    for (int inside = 0; inside < 256; ++inside) derived[inside] = derive_case(inside);
    return derived;
  }();
  return cases;
}

}  // namespace corpuscle::surface
