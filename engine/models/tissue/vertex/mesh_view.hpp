// The geometry of a VertexMesh in a back end's memory.
#pragma once

#include "tissue/system.hpp"

namespace corpuscle::tissue {

/// The next half-edge anticlockwise around the same vertex.
CORPUSCLE_HD inline uint32_t turned_left(uint32_t edge) {
  return edge % 3 == 2 ? edge - 2 : edge + 1;
}
CORPUSCLE_HD inline uint32_t turned_right(uint32_t edge) {
  return edge % 3 == 0 ? edge + 2 : edge - 1;
}

struct MeshView {
  ShearedTorus torus;
  Spot* spots;
  uint32_t* twins;
  uint32_t* owners;
  uint32_t* first_edges;

  /// The next half-edge anticlockwise around the same cell.
  CORPUSCLE_HD uint32_t next(uint32_t edge) const { return turned_right(twins[edge]); }
  /// The cell on its right.
  CORPUSCLE_HD uint32_t across(uint32_t edge) const { return owners[turned_right(edge)]; }
  CORPUSCLE_HD Spot start_of(uint32_t edge) const { return spots[edge / 3]; }
  CORPUSCLE_HD vec2 vector(uint32_t edge) const {
    return torus.between(start_of(edge), start_of(twins[edge]));
  }
  CORPUSCLE_HD Spot middle_of(uint32_t edge) const {
    return torus.moved(start_of(edge), 0.5F * vector(edge));
  }
  CORPUSCLE_HD void link(uint32_t edge, uint32_t twin) const {
    twins[edge] = twin;
    twins[twin] = edge;
  }

  template <class Visit>
  CORPUSCLE_HD void for_each_edge(uint32_t cell, Visit visit) const {
    const uint32_t first = first_edges[cell];
    uint32_t edge = first;
    do {
      visit(edge);
      edge = next(edge);
    } while (edge != first);
  }
  CORPUSCLE_HD uint32_t sides(uint32_t cell) const {
    uint32_t count = 0;
    for_each_edge(cell, [&](uint32_t) { ++count; });
    return count;
  }
  CORPUSCLE_HD bool are_neighbours(uint32_t cell, uint32_t other) const {
    bool is_found = false;
    for_each_edge(cell, [&](uint32_t edge) { is_found = is_found || across(edge) == other; });
    return is_found;
  }

  /// Calls `visit(edge, from, along)` for each side, which starts so far from the first vertex.
  template <class Visit>
  CORPUSCLE_HD Outline measure(uint32_t cell, Visit visit) const {
    const uint32_t first = first_edges[cell];
    Outline outline;
    Spot spot = start_of(first);
    vec2 from(0);
    uint32_t edge = first;
    do {
      const uint32_t after = next(edge);
      const Spot end = start_of(after);
      const vec2 along = torus.between(spot, end);
      outline.area += 0.5F * cross(from, along);
      outline.perimeter += square_root(inner(along, along));
      visit(edge, from, along);
      from += along;
      spot = end;
      edge = after;
    } while (edge != first);
    return outline;
  }

  /// The centroid of a cell's area, or the mean of its vertices if it has hardly any area.
  CORPUSCLE_HD Spot centroid(uint32_t cell) const {
    vec2 moment(0);
    vec3 corners(0);
    const Outline outline = measure(cell, [&](uint32_t, vec2 from, vec2 along) {
      moment += cross(from, along) * (2.0F * from + along);
      corners += vec3(from, 1);
    });
    const bool has_area = outline.area > 0.005F * outline.perimeter * outline.perimeter;
    return torus.moved(start_of(first_edges[cell]),
                       has_area ? moment / (6 * outline.area) : vec2(corners) / corners.z);
  }
};

}  // namespace corpuscle::tissue
