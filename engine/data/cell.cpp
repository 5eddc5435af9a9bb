#include "data/cell.hpp"

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <cmath>

namespace corpuscle {

std::optional<Cell> Cell::from_edges(const glm::dmat3& edges) {
  Cell cell{edges};
  for (int axis = 0; axis < 3; ++axis) cell.periodic[axis] = edges[axis] != dvec3(0);
  if (!cell.any_periodic()) return std::nullopt;
  for (int axis = 0; axis < 3; ++axis) {
    if (cell.periodic[axis]) continue;
    const dvec3 next = cell.edges[(axis + 1) % 3];
    const dvec3 last = cell.edges[(axis + 2) % 3];
    dvec3 normal = glm::cross(next, last);
    if (next == dvec3(0) || last == dvec3(0)) {  // a wire: the part of this axis that is across it
      const dvec3 along = glm::normalize(next + last);
      const int across = std::abs(along[axis]) < 0.9 ? axis : (axis + 1) % 3;
      normal = glm::dmat3(1)[across] - along[across] * along;
    }
    cell.edges[axis] = glm::normalize(normal);
  }
  const dvec3 lengths(glm::length(cell.edges[0]), glm::length(cell.edges[1]),
                      glm::length(cell.edges[2]));
  const bool has_volume =
      std::abs(glm::determinant(cell.edges)) > 1e-9 * lengths.x * lengths.y * lengths.z;
  if (!has_volume || glm::distance(lengths, dvec3(1)) < 1e-6) return std::nullopt;
  return cell;
}

std::optional<Cell> Cell::from_lengths(dvec3 lengths, dvec3 degrees) {
  for (int axis = 0; axis < 3; ++axis) {
    // Amber gives 0 for the angles of an open axis.
    if (lengths[axis] == 0) degrees[(axis + 1) % 3] = degrees[(axis + 2) % 3] = 90;
  }
  const dvec3 cosine = glm::sin(glm::radians(90.0 - degrees));  // exactly 0 at a right angle
  const double sin_gamma = std::sqrt(1 - cosine.z * cosine.z);
  const double c_y = (cosine.x - cosine.y * cosine.z) / sin_gamma;
  const double c_z = std::sqrt(1 - cosine.y * cosine.y - c_y * c_y);
  return from_edges({dvec3(lengths.x, 0, 0), lengths.y * dvec3(cosine.z, sin_gamma, 0),
                     lengths.z * dvec3(cosine.y, c_y, c_z)});
}

glm::dmat3 Cell::to_periodic_fractions() const {
  glm::dmat3 matrix = glm::inverse(edges);
  for (int column = 0; column < 3; ++column) matrix[column] *= dvec3(periodic);
  return matrix;
}

dvec3 Cell::nearest_image(dvec3 vector) const {
  return shortest_image(vector, edges, to_periodic_fractions(), dvec3(periodic));
}

glm::dmat3 Cell::turn_to_standard() const {
  const dvec3 x = glm::normalize(edges[0]);
  const dvec3 z = glm::normalize(glm::cross(edges[0], edges[1]));
  return glm::transpose(glm::dmat3(x, glm::cross(z, x), z));
}

std::array<double, 6> Cell::lengths_and_angles() const {
  const auto angle = [&](int i, int j) {
    return 90 -
           glm::degrees(std::asin(glm::dot(glm::normalize(edges[i]), glm::normalize(edges[j]))));
  };
  return {glm::length(edges[0]), glm::length(edges[1]), glm::length(edges[2]),
          angle(1, 2),           angle(0, 2),           angle(0, 1)};
}

}  // namespace corpuscle
