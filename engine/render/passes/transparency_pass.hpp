#pragma once

#include <optional>

#include "render/passes/gbuffer.hpp"
#include "render/passes/geometry_pass.hpp"

namespace corpuscle::render {

/// Gathers translucent meshes, spheres, sticks and volumes in front of the G-buffer, for shading to
/// lay over it.
class TransparencyPass {
 public:
  explicit TransparencyPass(Device& device) : device_(device) {}

  /// Leaves its images bound for shaders/shade.comp. Gives false if nothing is translucent.
  bool draw(Drawables drawables, const BoundView& bound, const GBuffer& behind,
            const GeometryPass& solids);

 private:
  struct Images {
    Images(Device& owner, glm::ivec2 pixels);

    glm::ivec2 size;
    Charge charge;
    gl::Texture weighted_colour = gl::make_texture(GL_RGBA16F, size);
    gl::Texture thickness = gl::make_texture(GL_R16F, size);
    gl::Buffer sheet_depths = gl::create<gl::Buffer>(glCreateBuffers);
    gl::Buffer sheet_colours = gl::create<gl::Buffer>(glCreateBuffers);
    gl::Texture depth_texels = gl::create<gl::Texture>(glCreateTextures, GLenum{GL_TEXTURE_BUFFER});
    gl::Texture colour_texels =
        gl::create<gl::Texture>(glCreateTextures, GLenum{GL_TEXTURE_BUFFER});
    gl::Framebuffer target = gl::create<gl::Framebuffer>(glCreateFramebuffers);
    gl::Texture nearest = gl::make_texture(GL_R32F, size);
    gl::Framebuffer nearest_target = gl::create<gl::Framebuffer>(glCreateFramebuffers);
  };

  enum class Step { finding_nearest, sorting, colouring };

  void draw_layer(const Drawable& drawable, const BoundView& bound, const GeometryPass& solids,
                  Step step) const;
  void draw_surfaces(Drawables drawables, const BoundView& bound, const GeometryPass& solids,
                     bool is_sorting) const;
  void draw_volume(const Drawable& drawable, const BoundView& bound) const;

  Device& device_;
  std::optional<Images> images_;
  gl::Variants mesh_{{{"clip.glsl", "mesh.vert"},
                      {"clip.glsl", "lighting.glsl", "sheets.glsl", "transparency.glsl",
                       "inside.glsl", "mesh.frag"}}};
  gl::Variants sphere_{
      {{"balls.glsl", "sphere.vert"},
       {"clip.glsl", "lighting.glsl", "sheets.glsl", "transparency.glsl", "sphere.frag"}}};
  gl::Variants stick_{
      {{"balls.glsl", "stick.vert"},
       {"clip.glsl", "lighting.glsl", "sheets.glsl", "transparency.glsl", "stick.frag"}}};
  gl::Program volume_ =
      gl::make_program({{"clip.glsl", "lighting.glsl", "sheets.glsl", "map.glsl", "volume.comp"}});
};

}  // namespace corpuscle::render
