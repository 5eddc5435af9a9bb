#include "render/passes/gbuffer.hpp"

#include <array>

namespace corpuscle::render {

GBuffer::GBuffer(Device& device, glm::ivec2 pixels)
    : size(pixels), charge(device, size_t{34} * size.x * size.y) {
  const std::array<GLuint, 4> targets{colour_and_layer, normal, eye_depth, particle};
  std::array<GLenum, 4> attachments{};
  for (size_t i = 0; i < targets.size(); ++i) {
    attachments[i] = GL_COLOR_ATTACHMENT0 + i;
    glNamedFramebufferTexture(geometry_target, attachments[i], targets[i], 0);
  }
  glNamedFramebufferDrawBuffers(geometry_target, attachments.size(), attachments.data());
  glNamedFramebufferTexture(geometry_target, GL_DEPTH_ATTACHMENT, depth_test, 0);
  glNamedFramebufferTexture(picture_source, GL_COLOR_ATTACHMENT0, picture, 0);
  gl::check("making room for an image");
}

void GBuffer::bind_and_clear() const {
  glBindFramebuffer(GL_FRAMEBUFFER, geometry_target);
  clear(size);
}

void GBuffer::clear(glm::ivec2 pixels) {
  glViewport(0, 0, pixels.x, pixels.y);
  // The other images are read only where the depth says that something was drawn.
  constexpr std::array<float, 4> empty{nothing};
  constexpr float farthest = 0;
  glClearBufferfv(GL_COLOR, 2, empty.data());
  glClearBufferfv(GL_DEPTH, 0, &farthest);
}

}  // namespace corpuscle::render
