#include "render/geometry_pass.hpp"

#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

namespace corpuscle {
namespace {

// As the shaders number them.
constexpr GLint to_eye_uniform = 0;
constexpr GLint layer_uniform = 1;
constexpr GLint fractions_uniform = 2;
constexpr int vertices_per_sphere = 6;
constexpr int vertices_per_stick = 18;

/// Composed in double, so that a scene far from the world's origin does not tremble.
glm::mat4 to_eye(const Camera& camera, dvec3 origin) {
  const glm::dmat3 orientation = camera.orientation();
  glm::dmat4 matrix(orientation);
  matrix[3] = {orientation * (origin - camera.target) - dvec3(0, 0, camera.distance), 1};
  return matrix;
}

glm::mat3 to_periodic_fractions(const std::optional<Cell>& cell) {
  if (!cell) return glm::mat3(0);
  glm::dmat3 matrix = glm::inverse(cell->edges);
  for (int column = 0; column < 3; ++column) matrix[column] *= dvec3(cell->periodic);
  return matrix;
}

}  // namespace

GeometryPass::GeometryPass() {
  glVertexArrayAttribFormat(mesh_layout_, 0, 3, GL_FLOAT, GL_FALSE, offsetof(Vertex, position));
  glVertexArrayAttribFormat(mesh_layout_, 1, 4, GL_INT_2_10_10_10_REV, GL_TRUE,
                            offsetof(Vertex, normal));
  glVertexArrayAttribFormat(mesh_layout_, 2, 4, GL_UNSIGNED_BYTE, GL_TRUE,
                            offsetof(Vertex, colour));
  for (GLuint attribute = 0; attribute < 3; ++attribute) {
    glVertexArrayAttribBinding(mesh_layout_, attribute, 0);
    glEnableVertexArrayAttrib(mesh_layout_, attribute);
  }
}

void GeometryPass::draw(Drawables drawables, const Camera& camera) const {
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_GREATER);
  for (size_t i = 0; i < drawables.size(); ++i) {
    const Drawable& drawable = *drawables[i];
    const Geometry& geometry = drawable.geometry;
    if (geometry.points == 0) continue;
    const glm::mat4 matrix = to_eye(camera, geometry.origin);
    const auto use = [&](const gl::Program& program) {
      glUseProgram(program);
      glUniformMatrix4fv(to_eye_uniform, 1, GL_FALSE, &matrix[0][0]);
      glUniform1ui(layer_uniform, i + 1);
    };
    if (geometry.shape == Shape::mesh) {
      use(mesh_);
      draw_mesh(drawable);
      continue;
    }
    glBindVertexArray(no_attributes_);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, drawable.points.name());
    use(sphere_);
    glDrawArrays(GL_TRIANGLES, 0, geometry.points * vertices_per_sphere);
    if (geometry.links == 0) continue;
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, drawable.links.name());
    use(stick_);
    const glm::mat3 fractions = to_periodic_fractions(geometry.cell);
    glUniformMatrix3fv(fractions_uniform, 1, GL_FALSE, &fractions[0][0]);
    glDrawArrays(GL_TRIANGLES, 0, geometry.links * vertices_per_stick);
  }
  glDisable(GL_DEPTH_TEST);
  glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
}

void GeometryPass::draw_mesh(const Drawable& drawable) const {
  glBindVertexArray(mesh_layout_);
  glVertexArrayVertexBuffer(mesh_layout_, 0, drawable.points.name(), 0, sizeof(Vertex));
  glVertexArrayElementBuffer(mesh_layout_, drawable.links.name());
  glEnable(GL_CULL_FACE);
  glDrawElements(GL_TRIANGLES, 3 * drawable.geometry.links, GL_UNSIGNED_INT, nullptr);
  glDisable(GL_CULL_FACE);
  // A vertex array would keep the buffers alive after their layer has gone.
  glVertexArrayVertexBuffer(mesh_layout_, 0, 0, 0, sizeof(Vertex));
  glVertexArrayElementBuffer(mesh_layout_, 0);
}

}  // namespace corpuscle
