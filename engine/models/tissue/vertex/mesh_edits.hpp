// The changes to a mesh's topology. No two may touch the same cell at once. Each keeps every cell's
// sides three or more, and any two cells from sharing more than one edge.
#pragma once

#include "tissue/vertex/mesh_view.hpp"

namespace corpuscle::tissue {

/// An edge turns by 90°, so that the cells at its sides part and those at its ends join.
struct T1Transition {
  uint32_t edge;
  uint32_t cells[4];  ///< on its left and right, and behind and ahead of it

  CORPUSCLE_HD T1Transition(const MeshView& mesh, uint32_t half_edge) : edge(half_edge) {
    cells[0] = mesh.owners[edge];
    cells[1] = mesh.across(edge);
    cells[2] = mesh.owners[turned_left(edge)];
    cells[3] = mesh.owners[turned_left(mesh.twins[edge])];
  }

  CORPUSCLE_HD bool is_possible(const MeshView& mesh) const {
    return mesh.sides(cells[0]) > 3 && mesh.sides(cells[1]) > 3 && cells[2] != cells[3] &&
           !mesh.are_neighbours(cells[2], cells[3]);
  }

  /// Its first vertex goes to the cell on the left, and its second to that on the right.
  CORPUSCLE_HD void apply(const MeshView& mesh, float length) const {
    const uint32_t back = mesh.twins[edge];
    // Those that leave it behind on the left and right, and ahead on the right and left
    const uint32_t outer[] = {turned_left(edge), turned_right(edge), turned_left(back),
                              turned_right(back)};
    uint32_t far[4];
    for (int k = 0; k < 4; ++k) far[k] = mesh.twins[outer[k]];
    const Spot middle = mesh.middle_of(edge);
    const auto way_to = [&](int k) { return mesh.torus.between(middle, mesh.start_of(far[k])); };
    // The edge itself may have shrunk to nothing, or through it.
    const vec2 leftward = way_to(0) + way_to(3) - way_to(1) - way_to(2);
    const vec2 along = mesh.vector(edge);
    vec2 way = vec2(-along.y, along.x) * (cross(along, leftward) < 0 ? -1.0F : 1.0F);
    if (inner(way, way) < 1e-6F * length * length) way = leftward;
    way *= 0.5F * length * inverse_root(inner(way, way) + 1e-36F);
    mesh.spots[edge / 3] = mesh.torus.moved(middle, way);
    mesh.spots[back / 3] = mesh.torus.moved(middle, -way);

    const auto [left, right, behind, ahead] = cells;
    const uint32_t owners[] = {left, behind, right, ahead};
    for (int k = 0; k < 4; ++k) {
      mesh.link(outer[k], far[(k + 3) % 4]);
      mesh.owners[outer[k]] = owners[k];
      mesh.first_edges[owners[k]] = outer[k];
    }
    mesh.owners[edge] = ahead;
    mesh.owners[back] = behind;
  }
};

/// A T2 transition makes a triangle into the first of its vertices. It clears the marks of the
/// others.
CORPUSCLE_HD inline void collapse_triangle(const MeshView& mesh, uint32_t cell, uint32_t* is_kept) {
  const uint32_t first = mesh.first_edges[cell];
  const uint32_t edges[] = {first, mesh.next(first), mesh.next(mesh.next(first))};
  uint32_t far[3];
  uint32_t owners[3];
  for (int k = 0; k < 3; ++k) {
    far[k] = mesh.twins[turned_right(edges[k])];
    owners[k] = mesh.across(edges[k]);
    is_kept[edges[k] / 3] = k == 0 ? 1 : 0;
  }
  const uint32_t vertex = first / 3;
  mesh.spots[vertex] = mesh.centroid(cell);
  for (uint32_t k = 0; k < 3; ++k) {
    mesh.link(3 * vertex + k, far[k]);
    mesh.owners[3 * vertex + k] = owners[k];
    mesh.first_edges[owners[k]] = 3 * vertex + k;
  }
}

/// A new edge joins the middles of two opposite sides of a cell.
struct Division {
  uint32_t edges[2];
  uint32_t cells[3];  ///< the mother, and those across the two sides

  /// `choice`, from 0 to 1, picks the first of the two sides.
  CORPUSCLE_HD Division(const MeshView& mesh, uint32_t cell, double choice) {
    const uint32_t sides = mesh.sides(cell);
    uint32_t edge = mesh.first_edges[cell];
    cells[0] = cell;
    for (int k = 0; k < 2; ++k) {
      for (auto left = k == 0 ? static_cast<uint32_t>(choice * sides) : sides / 2; left > 0; --left)
        edge = mesh.next(edge);
      edges[k] = edge;
      cells[k + 1] = mesh.across(edge);
    }
  }

  /// It takes the vertices `vertex` and the one after.
  CORPUSCLE_HD void apply(const MeshView& mesh, uint32_t daughter, uint32_t vertex) const {
    for (uint32_t k = 0; k < 2; ++k) {
      // The new vertex's half-edges lead on along the side, across the cell, and back.
      const uint32_t on = 3 * (vertex + k);
      mesh.spots[vertex + k] = mesh.middle_of(edges[k]);
      mesh.link(on, mesh.twins[edges[k]]);
      mesh.link(on + 2, edges[k]);
      mesh.owners[on] = mesh.owners[on + 1] = cells[0];
      mesh.owners[on + 2] = cells[k + 1];
    }
    mesh.link(3 * vertex + 1, 3 * vertex + 4);
    mesh.first_edges[cells[0]] = 3 * vertex + 1;
    mesh.first_edges[daughter] = 3 * vertex;
    mesh.for_each_edge(daughter, [&](uint32_t edge) { mesh.owners[edge] = daughter; });
  }
};

}  // namespace corpuscle::tissue
