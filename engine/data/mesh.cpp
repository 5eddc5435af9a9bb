#include "data/mesh.hpp"

namespace corpuscle {

MeshMeasures Mesh::measures() const {
  MeshMeasures sum;
  for (const Triangle& triangle : triangles)
    sum = sum + MeshMeasures::of(vertices.data(), triangle);
  return sum;
}

}  // namespace corpuscle
