#include "render/passes/geometry_pass.hpp"

#include "data/geometry.hpp"
#include "data/topology.hpp"
#include "render/gl/uniforms.hpp"
#include "render/passes/compute_rasteriser.hpp"

namespace corpuscle::render {
namespace {

// As the shaders number them.
constexpr GLint layer_uniform = 1;
constexpr GLint fractions_uniform = 2;
constexpr GLint axis_uniform = 2;
constexpr GLint position_uniform = 3;
constexpr GLint edge_uniform = 2;
constexpr GLint edge_colour_uniform = 3;
constexpr GLint width_uniform = 2;
constexpr GLint stick_radius_uniform = 5;
constexpr GLint dash_uniform = 6;
constexpr int vertices_per_sphere = 6;
constexpr int vertices_per_stick = 18;

}  // namespace

GeometryPass::GeometryPass() {
  glVertexArrayAttribFormat(mesh_layout_, 0, 3, GL_FLOAT, GL_FALSE, offsetof(Vertex, position));
  glVertexArrayAttribFormat(mesh_layout_, 1, 4, GL_INT_2_10_10_10_REV, GL_TRUE,
                            offsetof(Vertex, normal));
  glVertexArrayAttribFormat(mesh_layout_, 2, 4, GL_UNSIGNED_BYTE, GL_TRUE,
                            offsetof(Vertex, colour));
  glVertexArrayAttribFormat(tile_layout_, 0, 2, GL_FLOAT, GL_FALSE,
                            offsetof(PolygonVertex, position));
  glVertexArrayAttribIFormat(tile_layout_, 1, 1, GL_UNSIGNED_INT,
                             offsetof(PolygonVertex, colour_and_role));
  glVertexArrayAttribIFormat(tile_layout_, 2, 1, GL_UNSIGNED_INT,
                             offsetof(PolygonVertex, particle));
  for (const gl::VertexArray* layout : {&mesh_layout_, &tile_layout_}) {
    for (GLuint attribute = 0; attribute < 3; ++attribute) {
      glVertexArrayAttribBinding(*layout, attribute, 0);
      glEnableVertexArrayAttrib(*layout, attribute);
    }
  }
}

void GeometryPass::draw(Drawables drawables, const BoundView& bound) const {
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_GREATER);
  for (size_t i = 0; i < drawables.size(); ++i) {
    drawables[i]->geometry.for_each_copy([&](dvec3 origin) {
      draw_layer({*drawables[i], bound, origin, static_cast<GLuint>(i + 1)});
    });
  }
  glDisable(GL_DEPTH_TEST);
  glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
}

void GeometryPass::Copy::use(const gl::Program& program) const {
  glUseProgram(program);
  set_matrix(to_eye(bound.view.camera, origin));
  glUniform1ui(layer_uniform, layer);
}

void GeometryPass::Copy::use_clipped(const gl::Program& program) const {
  use(program);
  glUniform1i(clipped_uniform, bound.clips(drawable.geometry.is_clipped) ? 1 : 0);
}

void GeometryPass::draw_spheres(GLuint balls, size_t count) const {
  glBindVertexArray(no_attributes_);
  gl::in_storage_batches(0, balls, count, sizeof(Ball), [](size_t batch) {
    glDrawArrays(GL_TRIANGLES, 0, batch * vertices_per_sphere);
  });
}

void GeometryPass::draw_sticks(const Copy& copy, GLuint balls, size_t ball_count, GLuint links,
                               size_t count) const {
  if (count == 0) return;
  copy.use_clipped(stick_);
  draw_sticks(copy.drawable.geometry, balls, ball_count, links, count);
}

void GeometryPass::draw_sticks(const Geometry& geometry, GLuint balls, size_t ball_count,
                               GLuint links, size_t count) const {
  glBindVertexArray(no_attributes_);
  gl::bind_storage(0, balls, ball_count * sizeof(Ball));
  const glm::mat3 fractions =
      geometry.cell ? geometry.cell->to_periodic_fractions() : glm::dmat3(0);
  glUniformMatrix3fv(fractions_uniform, 1, GL_FALSE, &fractions[0][0]);
  glUniform1f(stick_radius_uniform, geometry.stick_radius);
  glUniform1f(dash_uniform, geometry.dash);
  gl::in_storage_batches(1, links, count, sizeof(Bond), [](size_t batch) {
    glDrawArrays(GL_TRIANGLES, 0, batch * vertices_per_stick);
  });
}

void GeometryPass::draw_solids(const Copy& copy, Solids solids, size_t count) const {
  const Drawable& drawable = copy.drawable;
  GLuint left = solids == Solids::spheres ? drawable.points.name() : drawable.links.name();
  const bool is_dashed = solids == Solids::sticks && drawable.geometry.dash > 0;
  if (const auto drawn = drawable.compute_rasteriser == nullptr || is_dashed
                             ? std::nullopt
                             : drawable.compute_rasteriser->draw(drawable, solids, count,
                                                                 copy.origin, copy.bound)) {
    glUseProgram(fragments_);
    glUniform1ui(layer_uniform, copy.layer);
    glUniform1i(clipped_uniform, 1);  // which matters only for the inside of a mesh that is cut
    glUniform2i(width_uniform, copy.bound.view.region.size.x,
                static_cast<GLint>(drawn->first_fragment));
    glBindVertexArray(no_attributes_);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, drawn->fragments);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    left = drawn->leftovers;
    count = drawn->leftover_count;
  }
  if (count == 0) return;
  if (solids == Solids::sticks)
    return draw_sticks(copy, drawable.points.name(), drawable.geometry.points, left, count);
  const bool is_cut = copy.bound.clips(drawable.geometry.is_clipped);
  copy.use_clipped(solids == Solids::triangles ? mesh_.with({{"shows_inside", is_cut}}) : sphere_);
  if (solids == Solids::spheres) return draw_spheres(left, count);
  draw_triangles(Shape::mesh, drawable.points.name(), left, 0, count, is_cut);
}

void GeometryPass::draw_layer(const Copy& copy) const {
  const Drawable& drawable = copy.drawable;
  const Geometry& geometry = drawable.geometry;
  if (const Marks* marks = geometry.marks.get(); marks != nullptr && !marks->balls.empty()) {
    copy.use_clipped(sphere_);
    draw_spheres(drawable.mark_balls.name(), marks->balls.size());
    draw_sticks(copy, drawable.mark_balls.name(), marks->balls.size(), drawable.mark_sticks.name(),
                marks->sticks.size());
  }
  if (geometry.shape == Shape::balls && geometry.points > 0 && !geometry.has_translucent_balls()) {
    draw_solids(copy, Solids::spheres, geometry.points);
    draw_solids(copy, Solids::sticks, geometry.links);
  } else if (geometry.shape == Shape::mesh && geometry.links > geometry.translucent_links) {
    draw_solids(copy, Solids::triangles, geometry.links - geometry.translucent_links);
  } else if (geometry.shape == Shape::polygons && geometry.links > 0) {
    copy.use(tile_);
    glUniform2f(edge_uniform, geometry.edge_width, geometry.polygon_size);
    const vec3 colour = unpack_colour(geometry.edge_colour);
    glUniform3fv(edge_colour_uniform, 1, &colour.x);
    draw_triangles(Shape::polygons, drawable.points.name(), drawable.links.name(), 0,
                   geometry.links);
  } else if (geometry.shape == Shape::slice) {
    copy.use(slice_);
    glBindVertexArray(no_attributes_);
    set_matrix(from_texture_to_eye(copy.bound.view.camera, *geometry.lattice));
    glUniform1i(axis_uniform, geometry.slice_axis);
    glUniform1f(position_uniform, geometry.slice_position);
    bind_map(drawable.map.name());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glBindTextureUnit(map_unit, 0);
  }
}

void GeometryPass::draw_triangles(Shape shape, GLuint points, GLuint links, size_t first,
                                  size_t count, bool is_cut) const {
  const bool is_mesh = shape == Shape::mesh;
  const GLuint layout = is_mesh ? mesh_layout_ : tile_layout_;
  const GLsizei stride = is_mesh ? sizeof(Vertex) : sizeof(PolygonVertex);
  glBindVertexArray(layout);
  glVertexArrayVertexBuffer(layout, 0, points, 0, stride);
  glVertexArrayElementBuffer(layout, links);
  if (is_mesh && !is_cut) glEnable(GL_CULL_FACE);
  for (GLenum plane = 0; plane < 2 && is_cut; ++plane) glEnable(GL_CLIP_DISTANCE0 + plane);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
  const auto* offset = reinterpret_cast<const void*>(first * sizeof(Triangle));
  glDrawElements(GL_TRIANGLES, 3 * count, GL_UNSIGNED_INT, offset);
  for (const GLenum each : {GL_CULL_FACE, GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1}) glDisable(each);
  // A vertex array would keep the buffers alive after their layer has gone.
  glVertexArrayVertexBuffer(layout, 0, 0, 0, stride);
  glVertexArrayElementBuffer(layout, 0);
}

}  // namespace corpuscle::render
