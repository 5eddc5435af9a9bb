#pragma once

#include <cstdint>
#include <vector>

#include "base/colour.hpp"
#include "base/vector.hpp"

namespace corpuscle {

/// Laid out as OpenGL reads it.
struct Vertex {
  vec3 position;
  uint32_t normal;  ///< three signed 10-bit fractions, as GL_INT_2_10_10_10_REV
  Rgba colour;
};

/// A point of a flat polygon, which is a fan of triangles about its centre. It is laid out as
/// shaders/polygon.vert reads it.
struct alignas(16) PolygonVertex {
  /// What a vertex is part of, which is stored in the alpha of its colour.
  enum Role : uint8_t { rim, centre, shadow, arrow };

  vec2 position;
  Rgba colour_and_role;
  uint32_t particle;
};

/// Three vertex indices, anticlockwise from outside.
using Triangle = glm::uvec3;

CORPUSCLE_HD inline uint32_t pack_normal(vec3 unit) {
  const ivec3 bits = ivec3(glm::floor(unit * 511.0F + 0.5F)) & 0x3ff;
  return bits.x | bits.y << 10 | bits.z << 20;
}

CORPUSCLE_HD inline vec3 unpack_normal(uint32_t packed) {
  const auto part = [&](int shift) { return static_cast<int32_t>(packed << shift) >> 22; };
  return glm::normalize(vec3(part(22), part(12), part(2)));
}

struct MeshMeasures {
  double area = 0;    ///< The walls of cavities count.
  double volume = 0;  ///< Cavities do not count.

  /// One triangle's share of the area and the volume of a closed mesh.
  CORPUSCLE_HD static MeshMeasures of(const Vertex* vertices, Triangle triangle) {
    const dvec3 first = vertices[triangle.x].position;
    const dvec3 normal = glm::cross(dvec3(vertices[triangle.y].position) - first,
                                    dvec3(vertices[triangle.z].position) - first);
    return {glm::length(normal) / 2, glm::dot(first, normal) / 6};
  }
  CORPUSCLE_HD MeshMeasures operator+(const MeshMeasures& other) const {
    return {area + other.area, volume + other.volume};
  }
};

/// A mesh in host memory, to measure or save.
struct Mesh {
  std::vector<Vertex> vertices;
  std::vector<Triangle> triangles;
  dvec3 origin{0};

  dvec3 position(uint32_t vertex) const { return origin + dvec3(vertices[vertex].position); }
  MeshMeasures measures() const;
};

}  // namespace corpuscle
