#include "analysis/voronoi_space.hpp"

#include <glm/matrix.hpp>

#include "analysis/workspace.hpp"

namespace corpuscle::analysis {

VoronoiSpace voronoi_space(const Frame& frame, const neighbours::NeighbourSearch& search,
                           const Neighbourhood& neighbourhood) {
  VoronoiSpace space{search};
  const Cell cell = Cell::or_open(frame.cell);
  const glm::dmat3 normals = glm::transpose(glm::inverse(cell.edges));
  const neighbours::BoundingBox& box = neighbourhood.bounds();
  double widest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (search.cells_per_length[axis] > 0) {
      widest += glm::length(cell.edges[axis]);
      // A bound on the Voronoi cell of the cell's own lattice, twice over.
      double cells = 1;
      for (int k = 0; k < 3; ++k)
        cells += std::abs(glm::dot(normals[axis], normals[k])) *
                 (search.cells_per_length[k] > 0 ? 1 : 0) * glm::dot(cell.edges[k], cell.edges[k]);
      space.most_cells = std::max(space.most_cells, static_cast<float>(cells));
      continue;
    }
    const dvec3 normal = glm::normalize(normals[axis]);
    double low =
        glm::dot(normal, dvec3(glm::mix(box.high, box.low, glm::greaterThan(normal, dvec3(0)))));
    double high =
        glm::dot(normal, dvec3(glm::mix(box.low, box.high, glm::greaterThan(normal, dvec3(0)))));
    if ((axis == 2 && neighbourhood.is_flat()) || (!frame.cell && high == low)) {
      low -= 0.5;
      high = low + 1;
    } else if (frame.cell) {
      const double near = glm::dot(normal, cell.corner - frame.origin);
      low = std::min(low, near);
      high = std::max(high, near + glm::dot(normal, cell.edges[axis]));
    }
    space.walls[space.wall_count++] = vec4(normal, high);
    space.walls[space.wall_count++] = -vec4(normal, low);
    widest += (high - low) / glm::dot(normal, glm::normalize(cell.edges[axis]));
  }
  space.widest = static_cast<float>(1.01 * widest);
  return space;
}

}  // namespace corpuscle::analysis
