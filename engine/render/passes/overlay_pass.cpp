#include "render/passes/overlay_pass.hpp"

#include "render/gl/objects.hpp"

namespace corpuscle::render {

struct OverlayPass::State {
  gl::Program program = gl::make_program({{"screen.vert"}, {"overlay.frag"}});
  gl::VertexArray no_attributes = gl::create<gl::VertexArray>(glCreateVertexArrays);
};

OverlayPass::OverlayPass() : state_(std::make_unique<State>()) {}

OverlayPass::~OverlayPass() = default;

void OverlayPass::draw(std::span<const Overlay> overlays, const scene::Region& picture) const {
  glUseProgram(state_->program);
  glBindVertexArray(state_->no_attributes);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glEnable(GL_SCISSOR_TEST);
  glScissor(picture.corner.x, picture.corner.y, picture.size.x, picture.size.y);
  for (const Overlay& each : overlays) {
    const Image& image = each.image;
    const gl::Texture texture = gl::make_texture(GL_RGBA8, {image.width, image.height});
    glTextureSubImage2D(texture, 0, 0, 0, image.width, image.height, GL_RGBA, GL_UNSIGNED_BYTE,
                        image.pixels.data());
    glBindTextureUnit(0, texture);
    const int left = picture.corner.x + each.corner.x;
    const int top = picture.corner.y + picture.size.y - each.corner.y;
    glViewport(left, top - image.height, image.width, image.height);
    glUniform2i(0, left, top - 1);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }
  glDisable(GL_SCISSOR_TEST);
  glDisable(GL_BLEND);
}

}  // namespace corpuscle::render
