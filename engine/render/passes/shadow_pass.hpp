#pragma once

#include "render/passes/geometry_pass.hpp"

namespace corpuscle::render {

/// Draws depths as the key light sees them. The light moves a little with each sample, so shadows
/// soften with their distance from what casts them.
class ShadowPass {
 public:
  explicit ShadowPass(Device& device) : device_(device) {}

  void draw(Drawables drawables, const scene::View& view, int sample, const GeometryPass& geometry,
            const gl::Buffer& uniforms);
  /// Gives what was last drawn, if anything, to shaders/shade.comp.
  void bind(const gl::Program& shading) const;

 private:
  struct Images {
    Images(Device& owner, int texels);

    int side;
    Charge charge;
    gl::Texture depths = gl::make_texture(GL_R32F, glm::ivec2(side));
    gl::Texture depth_test = gl::make_texture(GL_DEPTH_COMPONENT32F, glm::ivec2(side));
    gl::Framebuffer target = gl::create<gl::Framebuffer>(glCreateFramebuffers);
  };

  Device& device_;
  std::optional<Images> images_;
  glm::mat4 to_light_{1};
  float texel_ = 0;
};

}  // namespace corpuscle::render
