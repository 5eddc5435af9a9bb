#include "data/mesh.hpp"

namespace corpuscle {
namespace {

/// Normal to the triangle, and as long as its area.
dvec3 area_vector(const Mesh& mesh, const Triangle& triangle) {
  const dvec3 a = mesh.vertices[triangle.x].position;
  const dvec3 b = mesh.vertices[triangle.y].position;
  const dvec3 c = mesh.vertices[triangle.z].position;
  return glm::cross(b - a, c - a) / 2.0;
}

}  // namespace

double Mesh::area() const {
  double sum = 0;
  for (const Triangle& triangle : triangles) sum += glm::length(area_vector(*this, triangle));
  return sum;
}

double Mesh::volume() const {
  double sum = 0;
  for (const Triangle& triangle : triangles) {
    sum += glm::dot(dvec3(vertices[triangle.x].position), area_vector(*this, triangle));
  }
  return sum / 3;
}

}  // namespace corpuscle
