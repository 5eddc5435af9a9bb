#pragma once

#include <algorithm>
#include <cmath>

#include "data/mesh.hpp"

namespace corpuscle::test {

/// Every edge is used once in each direction, and every vertex is used and finite.
inline bool is_closed(const Mesh& mesh) {
  std::vector<std::pair<uint32_t, uint32_t>> edges;
  std::vector<bool> used(mesh.vertices.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (int i = 0; i < 3; ++i) {
      if (triangle[i] >= used.size() ||
          !std::isfinite(glm::length(mesh.vertices[triangle[i]].position))) {
        return false;
      }
      used[triangle[i]] = true;
      edges.emplace_back(triangle[i], triangle[(i + 1) % 3]);
    }
  }
  std::ranges::sort(edges);
  return std::ranges::count(used, false) == 0 && std::ranges::adjacent_find(edges) == edges.end() &&
         std::ranges::all_of(edges, [&](const auto& edge) {
           return std::ranges::binary_search(edges, std::pair(edge.second, edge.first));
         });
}

}  // namespace corpuscle::test
