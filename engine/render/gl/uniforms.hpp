// What several passes tell their shaders, at the locations that the shaders give.
#pragma once

#include <glm/mat4x4.hpp>

#include "base/colour.hpp"
#include "data/grid.hpp"
#include "render/gl/objects.hpp"
#include "scene/camera.hpp"

namespace corpuscle::render {

constexpr GLuint map_unit = 6;
constexpr GLint clipped_uniform = 7;

/// Composed in double, so that a scene far from the world's origin does not tremble.
inline glm::dmat4 to_eye(const scene::Camera& camera, dvec3 origin) {
  const glm::dmat3 orientation = camera.orientation();
  glm::dmat4 matrix(orientation);
  matrix[3] = {orientation * (origin - camera.target) - dvec3(0, 0, camera.distance), 1};
  return matrix;
}

inline glm::dmat4 from_texture_to_eye(const scene::Camera& camera, const Lattice& lattice) {
  glm::dmat3 edges = lattice.steps;
  for (int axis = 0; axis < 3; ++axis) edges[axis] *= lattice.counts[axis];
  return to_eye(camera, lattice.corner(dvec3(0))) * glm::dmat4(edges);
}

inline void set_matrix(const glm::mat4& matrix) {
  glUniformMatrix4fv(0, 1, GL_FALSE, &matrix[0][0]);
}

/// For shaders/map.glsl.
inline void bind_map(GLuint texture) {
  constexpr GLint first_stop_uniform = 8;
  glBindTextureUnit(map_unit, texture);
  for (int i = 0; i < colour_scale_stops; ++i) {
    const vec3 stop = unpack_colour(scale_colour(static_cast<float>(i) / (colour_scale_stops - 1)));
    glUniform3fv(first_stop_uniform + i, 1, &stop.x);
  }
}

}  // namespace corpuscle::render
