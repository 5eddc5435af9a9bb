#pragma once

#include "render/gl/objects.hpp"
#include "render/gl/view_block.hpp"
#include "render/passes/rasteriser.hpp"
#include "render/renderer.hpp"

namespace corpuscle::render {

/// Rasterises opaque meshes, spheres, sticks, slices and polygons into the bound G-buffer.
class GeometryPass {
 public:
  GeometryPass();
  void draw(Drawables drawables, const BoundView& bound) const;

  // These three draw with whichever program is in use. A mesh that `is_cut` is clipped, and shows
  // its inside unless the caller has enabled culling.
  void draw_triangles(Shape shape, GLuint points, GLuint links, size_t first, size_t count,
                      bool is_cut = false) const;
  void draw_spheres(GLuint balls, size_t count) const;
  void draw_sticks(const Geometry& geometry, GLuint balls, size_t ball_count, GLuint links,
                   size_t count) const;

 private:
  /// One copy of a layer.
  struct Copy {
    const Drawable& drawable;
    const BoundView& bound;
    dvec3 origin;
    GLuint layer;

    void use(const gl::Program& program) const;
    void use_clipped(const gl::Program& program) const;
  };

  void draw_layer(const Copy& copy) const;
  /// A mesh's opaque triangles, or the spheres or the sticks of balls.
  void draw_solids(const Copy& copy, Solids solids, size_t count) const;
  void draw_sticks(const Copy& copy, GLuint balls, size_t ball_count, GLuint links,
                   size_t count) const;

  gl::Variants mesh_{
      {{"clip.glsl", "mesh.vert"}, {"clip.glsl", "gbuffer.glsl", "inside.glsl", "mesh.frag"}}};
  gl::Program sphere_ = gl::make_program(
      {{"balls.glsl", "sphere.vert"}, {"clip.glsl", "gbuffer.glsl", "sphere.frag"}});
  gl::Program stick_ =
      gl::make_program({{"balls.glsl", "stick.vert"}, {"clip.glsl", "gbuffer.glsl", "stick.frag"}});
  gl::Program fragments_ = gl::make_program(
      {{"screen.vert"}, {"clip.glsl", "gbuffer.glsl", "inside.glsl", "fragments.frag"}});
  gl::Program slice_ =
      gl::make_program({{"slice.vert"}, {"gbuffer.glsl", "map.glsl", "slice.frag"}});
  gl::Program tile_ = gl::make_program({{"polygon.vert"}, {"gbuffer.glsl", "polygon.frag"}});
  gl::VertexArray tile_layout_ = gl::create<gl::VertexArray>(glCreateVertexArrays);
  gl::VertexArray mesh_layout_ = gl::create<gl::VertexArray>(glCreateVertexArrays);
  gl::VertexArray no_attributes_ = gl::create<gl::VertexArray>(glCreateVertexArrays);
};

}  // namespace corpuscle::render
