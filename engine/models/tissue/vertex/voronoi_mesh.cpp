#include "tissue/vertex/voronoi_mesh.hpp"

#include <algorithm>
#include <numeric>

#include "base/ranges.hpp"
#include "tissue/faults.hpp"
#include "tissue/vertex/mesh_view.hpp"

namespace corpuscle::tissue {
namespace {

/// Orders the cells in strips that are a few cells high, so that cells close in the order are close
/// in space.
std::vector<uint32_t> order_by_place(const Tissue& tissue) {
  const auto strips =
      static_cast<uint64_t>(1 + tissue.box.sides.y / (4 * tissue.box.spacing(tissue.cells.size())));
  const std::vector<uint64_t> keys = mapped(tissue.cells, [&](const CellState& cell) {
    return (cell.spot.y * strips & ~uint64_t{UINT32_MAX}) | cell.spot.x;
  });
  std::vector<uint32_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t cell) { return keys[cell]; });
  return order;
}

}  // namespace

void give_voronoi_mesh(Tissue& tissue, PolygonMesher& mesher) {
  const ShearedTorus torus(tissue.box);
  if (torus.shift() != 0)
    throw BadCells(
        "the box is sheared, and the vertex model starts only from a rectangle. Go on from a "
        "checkpoint instead.");
  const Rings rings = mesher.tessellate(mapped(tissue.cells, &CellState::spot), tissue.box.sides);
  const RingView view = view_of(rings, *make_host_device());
  const size_t count = tissue.cells.size();

  // Each entry of a ring becomes the half-edge that the cell shares with that neighbour.
  const auto entry_of = [&](uint32_t cell, uint32_t other) {
    uint32_t entry = view.rings[cell].first;
    while (view.neighbours[entry] != other) ++entry;
    return entry;
  };
  VertexMesh mesh{.velocities = std::vector(2 * count, vec2(0))};
  std::vector<uint32_t> edges(6 * count, UINT32_MAX);
  std::vector<uint32_t> twin_entries;
  for (const uint32_t cell : order_by_place(tissue)) {
    view.for_each_corner(cell, [&](const Corner& corner) {
      if (edges[entry_of(cell, corner.q.cell)] != UINT32_MAX) return;
      mesh.spots.push_back(torus.moved(view.spots[cell], corner.point));
      const uint32_t around[] = {cell, corner.p.cell, corner.q.cell};
      for (int k = 0; k < 3; ++k) {
        edges[entry_of(around[k], around[(k + 2) % 3])] = mesh.owners.size();
        twin_entries.push_back(entry_of(around[(k + 2) % 3], around[k]));
        mesh.owners.push_back(around[k]);
      }
    });
  }
  mesh.twins = mapped(twin_entries, [&](uint32_t entry) { return edges[entry]; });
  mesh.first_edges = mapped(rings.rings.host(), [&](Ring ring) { return edges[ring.first]; });
  const MeshView made{torus, mesh.spots.data(), mesh.twins.data(), mesh.owners.data(),
                      mesh.first_edges.data()};
  for (uint32_t cell = 0; cell < count; ++cell) tissue.cells[cell].spot = made.centroid(cell);
  tissue.mesh = std::move(mesh);
}

bool is_sound(const VertexMesh& mesh, size_t cells) {
  const size_t edges = 6 * cells;
  for (uint32_t edge = 0; edge < edges; ++edge) {
    if (mesh.twins[edge] >= edges || mesh.twins[mesh.twins[edge]] != edge) return false;
  }
  size_t walked = 0;
  for (uint32_t cell = 0; cell < cells; ++cell) {
    const uint32_t first = mesh.first_edges[cell];
    if (first >= edges) return false;
    for (uint32_t edge = first, sides = 1;; ++sides) {
      if (mesh.owners[edge] != cell) return false;
      edge = turned_right(mesh.twins[edge]);
      if (edge != first) continue;
      if (sides < 3) return false;
      walked += sides;
      break;
    }
  }
  return walked == edges;
}

}  // namespace corpuscle::tissue
