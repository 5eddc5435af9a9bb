#include "render/geometry_pass.hpp"

#include "render/uniforms.hpp"

namespace corpuscle {
namespace {

// As the shaders number them.
constexpr GLint layer_uniform = 1;
constexpr GLint fractions_uniform = 2;
constexpr GLint axis_uniform = 2;
constexpr GLint position_uniform = 3;
constexpr GLint edge_uniform = 2;
constexpr GLint edge_colour_uniform = 3;
constexpr int vertices_per_sphere = 6;
constexpr int vertices_per_stick = 18;

}  // namespace

GeometryPass::GeometryPass() {
  glVertexArrayAttribFormat(mesh_layout_, 0, 3, GL_FLOAT, GL_FALSE, offsetof(Vertex, position));
  glVertexArrayAttribFormat(mesh_layout_, 1, 4, GL_INT_2_10_10_10_REV, GL_TRUE,
                            offsetof(Vertex, normal));
  glVertexArrayAttribFormat(mesh_layout_, 2, 4, GL_UNSIGNED_BYTE, GL_TRUE,
                            offsetof(Vertex, colour));
  glVertexArrayAttribFormat(tile_layout_, 0, 2, GL_FLOAT, GL_FALSE, offsetof(TileVertex, position));
  glVertexArrayAttribIFormat(tile_layout_, 1, 1, GL_UNSIGNED_INT,
                             offsetof(TileVertex, colour_and_role));
  glVertexArrayAttribIFormat(tile_layout_, 2, 1, GL_UNSIGNED_INT, offsetof(TileVertex, particle));
  for (const gl::VertexArray* layout : {&mesh_layout_, &tile_layout_}) {
    for (GLuint attribute = 0; attribute < 3; ++attribute) {
      glVertexArrayAttribBinding(*layout, attribute, 0);
      glEnableVertexArrayAttrib(*layout, attribute);
    }
  }
}

void GeometryPass::draw(Drawables drawables, const Camera& camera) const {
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_GREATER);
  for (size_t i = 0; i < drawables.size(); ++i) {
    drawables[i]->geometry.for_each_copy(
        [&](dvec3 origin) { draw_layer(*drawables[i], origin, i + 1, camera); });
  }
  glDisable(GL_DEPTH_TEST);
  glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
}

void GeometryPass::draw_layer(const Drawable& drawable, dvec3 origin, GLuint layer,
                              const Camera& camera) const {
  const Geometry& geometry = drawable.geometry;
  const auto use = [&](const gl::Program& program) {
    glUseProgram(program);
    set_matrix(to_eye(camera, origin));
    glUniform1ui(layer_uniform, layer);
    glBindVertexArray(no_attributes_);
  };
  const auto draw_balls = [&](const SharedBuffer& balls, size_t ball_count,
                              const SharedBuffer& sticks, size_t stick_count) {
    if (ball_count == 0) return;
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, balls.name());
    use(sphere_);
    glDrawArrays(GL_TRIANGLES, 0, ball_count * vertices_per_sphere);
    if (stick_count == 0) return;
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, sticks.name());
    use(stick_);
    const glm::mat3 fractions =
        geometry.cell ? geometry.cell->to_periodic_fractions() : glm::dmat3(0);
    glUniformMatrix3fv(fractions_uniform, 1, GL_FALSE, &fractions[0][0]);
    glDrawArrays(GL_TRIANGLES, 0, stick_count * vertices_per_stick);
  };

  if (const Marks* marks = geometry.marks.get()) {
    draw_balls(drawable.mark_balls, marks->balls.size(), drawable.mark_sticks,
               marks->sticks.size());
  }
  if (geometry.shape == Shape::balls) {
    draw_balls(drawable.points, geometry.points, drawable.links, geometry.links);
  } else if (geometry.shape == Shape::mesh && geometry.links > geometry.translucent_links) {
    use(mesh_);
    draw_triangles(drawable, 0, geometry.links - geometry.translucent_links);
  } else if (geometry.shape == Shape::tiles && geometry.links > 0) {
    use(tile_);
    glUniform2f(edge_uniform, geometry.edge_width, geometry.tile_size);
    const vec3 colour = unpack_colour(geometry.edge_colour);
    glUniform3fv(edge_colour_uniform, 1, &colour.x);
    draw_triangles(drawable, 0, geometry.links);
  } else if (geometry.shape == Shape::slice) {
    use(slice_);
    set_matrix(from_texture_to_eye(camera, *geometry.lattice));
    glUniform1i(axis_uniform, geometry.slice_axis);
    glUniform1f(position_uniform, geometry.slice_position);
    bind_map(drawable.map.name());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glBindTextureUnit(map_unit, 0);
  }
}

void GeometryPass::draw_triangles(const Drawable& drawable, size_t first, size_t count) const {
  const bool is_mesh = drawable.geometry.shape == Shape::mesh;
  const GLuint layout = is_mesh ? mesh_layout_ : tile_layout_;
  const GLsizei stride = is_mesh ? sizeof(Vertex) : sizeof(TileVertex);
  glBindVertexArray(layout);
  glVertexArrayVertexBuffer(layout, 0, drawable.points.name(), 0, stride);
  glVertexArrayElementBuffer(layout, drawable.links.name());
  if (is_mesh) glEnable(GL_CULL_FACE);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
  const auto* offset = reinterpret_cast<const void*>(first * sizeof(Triangle));
  glDrawElements(GL_TRIANGLES, 3 * count, GL_UNSIGNED_INT, offset);
  glDisable(GL_CULL_FACE);
  // A vertex array would keep the buffers alive after their layer has gone.
  glVertexArrayVertexBuffer(layout, 0, 0, 0, stride);
  glVertexArrayElementBuffer(layout, 0);
}

}  // namespace corpuscle
