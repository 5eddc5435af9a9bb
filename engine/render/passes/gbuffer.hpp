#pragma once

#include "compute/device.hpp"
#include "render/gl/objects.hpp"

namespace corpuscle::render {

/// The images that geometry is drawn to, as shaders/gbuffer.glsl fills them, and those that shading
/// makes of them. Depth is kept in a colour image too, since CUDA cannot map a depth texture.
class GBuffer {
 public:
  static constexpr float nothing = 3e38F;

  GBuffer(Device& device, glm::ivec2 pixels);

  void bind_and_clear() const;
  /// Clears the depths of the bound framebuffer, which must keep them where a G-buffer does.
  static void clear(glm::ivec2 pixels);

  glm::ivec2 size;
  Charge charge;
  gl::Texture colour_and_layer = gl::make_texture(GL_RGBA8, size);
  gl::Texture normal = gl::make_texture(GL_RGB10_A2, size);
  gl::Texture eye_depth = gl::make_texture(GL_R32F, size);
  gl::Texture particle = gl::make_texture(GL_R32UI, size);
  gl::Texture depth_test = gl::make_texture(GL_DEPTH_COMPONENT32F, size);
  gl::Texture occlusion = gl::make_texture(GL_RG32F, (size + 1) / 2);
  gl::Texture average = gl::make_texture(GL_RGBA16F, size);
  gl::Texture picture = gl::make_texture(GL_RGBA8, size);
  gl::Framebuffer geometry_target = gl::create<gl::Framebuffer>(glCreateFramebuffers);
  gl::Framebuffer picture_source = gl::create<gl::Framebuffer>(glCreateFramebuffers);
};

}  // namespace corpuscle::render
