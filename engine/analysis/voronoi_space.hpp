// Voronoi cells in three dimensions. Each is a cube that is cut by ever farther neighbours, until
// none is left that could reach it (Ray, Sokolov, Lefebvre and Lévy 2018).
#pragma once

#include "data/frame.hpp"
#include "neighbours/convex_cell.hpp"
#include "neighbours/nearest_neighbours.hpp"

namespace corpuscle::analysis {

/// The points of a search, and the walls that end their cells along the axes that do not repeat.
struct VoronoiSpace {
  neighbours::NeighbourSearch search;
  int wall_count = 0;
  vec4 walls[6];     ///< Each keeps the points x with xyz · x <= w, where xyz has a length of 1.
  float widest = 0;  ///< No cell reaches farther from its particle.
  float most_cells = 0;  ///< No image that is farther along an edge can be a neighbour.

  /// How a cell was cut, which tells its true faces.
  struct Cutting {
    float shortest_edge;  ///< that counts
    float rounding;       ///< of its corners
  };

  CORPUSCLE_HD Cutting cut_out(uint32_t slot, neighbours::ConvexCell& cell) const {
    constexpr int wanted = 16;
    const neighbours::NearestNeighbours<wanted> nearest(search, slot, wanted);
    // In a lattice, the planes of farther neighbours touch the cell's corners and edges. The
    // rounding of a file must not make faces of those. A lattice shows by its equal distances.
    int ties = 0;
    float last = 0;
    for (int k = 0; k < nearest.size(); ++k) {
      const float length = glm::length(nearest[k].offset);
      if (length < 1.0001F * last) ++ties;
      last = length;
    }
    const float lattice_slack = ties >= 6 ? 2e-4F * glm::length(nearest[0].offset) : 0;
    const float squared_last = last * last;
    const neighbours::SearchPoint own = search.points[slot];

    // A small cube keeps more digits. It grows until the cell lies within it.
    for (float half_side = last > 0 ? glm::min(1.5F * last, widest) : widest;;
         half_side = glm::min(8 * half_side, widest)) {
      const float rounding = 2e-7F * half_side;
      const float slack = glm::max(lattice_slack, rounding);
      const auto cut_by = [&](vec3 offset, uint32_t other) {
        const float squared = glm::dot(offset, offset);
        // Of particles on one spot, the first has the cell.
        if (squared == 0 && search.points[other].index < own.index) cell.clear();
        return squared > 0 && cell.cut(offset, squared / 2, slack * square_root(squared));
      };
      cell.start_as_cube(half_side);
      for (int k = 0; k < wall_count; ++k)
        cell.cut(vec3(walls[k]), walls[k].w - glm::dot(vec3(walls[k]), own.position), rounding);
      for (int k = 0; k < nearest.size(); ++k) cut_by(nearest[k].offset, nearest[k].slot);

      float bound = 4 * cell.squared_radius();
      const auto has_cut = [&](const neighbours::Neighbour& each) {
        if (each.squared_distance < 0.9999F * squared_last) return true;
        for (int k = 0; k < nearest.size() && each.squared_distance <= 1.0001F * squared_last;
             ++k) {
          const vec3 apart = nearest[k].offset - each.offset;
          if (nearest[k].slot == each.slot && glm::dot(apart, apart) <= 1e-6F * squared_last)
            return true;
        }
        return false;
      };
      search.any_around(
          slot, bound, most_cells,
          [&](const neighbours::Neighbour& each) {
            if (each.squared_distance <= bound && !has_cut(each) && cut_by(each.offset, each.slot))
              bound = 4 * cell.squared_radius();
            return cell.size() == 0;
          },
          // A long cell, as at a surface, can be cut only by a point that is nearer to some corner.
          [&](const neighbours::BoundingBox& box, vec3 place) {
            if (bound < 4 * squared_last) return true;
            for (int c = 0; c < cell.size(); ++c) {
              const vec3 corner = cell.corner(c);
              if (squared_gap(corner, box.low - place, box.high - place) <=
                  glm::dot(corner, corner))
                return true;
            }
            return false;
          });
      if (cell.squared_radius() < 0.99F * half_side * half_side || half_side == widest)
        return {2 * lattice_slack, rounding};
    }
  }

  /// Whether all of a face's corners lie on one wall.
  CORPUSCLE_HD bool is_on_wall(const neighbours::ConvexCell& cell, int face, vec3 position,
                               float rounding) const {
    for (int k = 0; k < wall_count; ++k) {
      const float level = walls[k].w - glm::dot(vec3(walls[k]), position);
      bool is_on = true;
      cell.for_each_edge(face, [&](vec3 corner, vec3) {
        is_on = is_on && glm::dot(vec3(walls[k]), corner) > level - 16 * rounding;
      });
      if (is_on) return true;
    }
    return false;
  }
};

class Neighbourhood;

/// Along an open axis the walls are those of the cell, moved out to any particle beyond. Without a
/// cell they are the box about the particles. A system of two dimensions is 1 thick.
VoronoiSpace voronoi_space(const Frame& frame, const neighbours::NeighbourSearch& search,
                           const Neighbourhood& neighbourhood);

}  // namespace corpuscle::analysis
