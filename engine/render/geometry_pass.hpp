#pragma once

#include "render/gl_objects.hpp"
#include "render/renderer.hpp"

namespace corpuscle {

/// Rasterises meshes, spheres and sticks into the bound G-buffer.
class GeometryPass {
 public:
  GeometryPass();
  void draw(Drawables drawables, const Camera& camera) const;

 private:
  void draw_mesh(const Drawable& drawable) const;

  gl::Program mesh_ = gl::make_program({{"mesh.vert"}, {"gbuffer.glsl", "mesh.frag"}});
  gl::Program sphere_ =
      gl::make_program({{"balls.glsl", "sphere.vert"}, {"gbuffer.glsl", "sphere.frag"}});
  gl::Program stick_ =
      gl::make_program({{"balls.glsl", "stick.vert"}, {"gbuffer.glsl", "stick.frag"}});
  gl::VertexArray mesh_layout_ = gl::create<gl::VertexArray>(glCreateVertexArrays);
  gl::VertexArray no_attributes_ = gl::create<gl::VertexArray>(glCreateVertexArrays);
};

}  // namespace corpuscle
