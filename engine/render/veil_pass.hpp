#pragma once

#include <optional>

#include "render/gbuffer.hpp"
#include "render/geometry_pass.hpp"

namespace corpuscle {

/// Gathers translucent meshes and volumes in front of the G-buffer, for shading to lay over it.
class VeilPass {
 public:
  explicit VeilPass(Device& device) : device_(device) {}

  /// Leaves the veil bound for shaders/shade.comp. Gives false if nothing is translucent.
  bool draw(Drawables drawables, const Camera& camera, const GBuffer& behind,
            const GeometryPass& meshes);

 private:
  struct Images {
    Images(Device& owner, glm::ivec2 pixels);
    Images(const Images&) = delete;
    Images& operator=(const Images&) = delete;
    ~Images();

    Device& device;
    glm::ivec2 size;
    gl::Texture weighted_colour = gl::make_texture(GL_RGBA16F, size);
    gl::Texture thickness = gl::make_texture(GL_R16F, size);
    gl::Framebuffer target = gl::create<gl::Framebuffer>(glCreateFramebuffers);
  };

  void draw_meshes(Drawables drawables, const Camera& camera, const GeometryPass& meshes) const;
  void draw_volume(const Drawable& drawable, const Camera& camera) const;

  Device& device_;
  std::optional<Images> images_;
  gl::Program mesh_ = gl::make_program({{"mesh.vert"}, {"lighting.glsl", "veil.frag"}});
  gl::Program volume_ = gl::make_program({{"lighting.glsl", "map.glsl", "volume.comp"}});
};

}  // namespace corpuscle
