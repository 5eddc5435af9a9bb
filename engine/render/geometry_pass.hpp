#pragma once

#include "render/gl_objects.hpp"
#include "render/renderer.hpp"

namespace corpuscle {

/// Rasterises opaque meshes, spheres, sticks, slices and tiles into the bound G-buffer.
class GeometryPass {
 public:
  GeometryPass();
  void draw(Drawables drawables, const Camera& camera) const;

  /// Some of a mesh's triangles, with whichever program is in use.
  void draw_triangles(const Drawable& drawable, size_t first, size_t count) const;

 private:
  void draw_layer(const Drawable& drawable, dvec3 origin, GLuint layer, const Camera& camera) const;

  gl::Program mesh_ = gl::make_program({{"mesh.vert"}, {"gbuffer.glsl", "mesh.frag"}});
  gl::Program sphere_ =
      gl::make_program({{"balls.glsl", "sphere.vert"}, {"gbuffer.glsl", "sphere.frag"}});
  gl::Program stick_ =
      gl::make_program({{"balls.glsl", "stick.vert"}, {"gbuffer.glsl", "stick.frag"}});
  gl::Program slice_ =
      gl::make_program({{"slice.vert"}, {"gbuffer.glsl", "map.glsl", "slice.frag"}});
  gl::Program tile_ = gl::make_program({{"tile.vert"}, {"gbuffer.glsl", "tile.frag"}});
  gl::VertexArray tile_layout_ = gl::create<gl::VertexArray>(glCreateVertexArrays);
  gl::VertexArray mesh_layout_ = gl::create<gl::VertexArray>(glCreateVertexArrays);
  gl::VertexArray no_attributes_ = gl::create<gl::VertexArray>(glCreateVertexArrays);
};

}  // namespace corpuscle
