#include "render/passes/shadow_pass.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <array>

#include "render/gl/uniforms.hpp"
#include "render/passes/gbuffer.hpp"

namespace corpuscle::render {
namespace {

/// A square view that holds all of another, at the depth of its target.
scene::View from_the_light(const scene::View& view, int sample, int side) {
  constexpr double spread = 0.22;
  const dvec3 key(-0.45, 0.6, 0.75);  // as shaders/lighting.glsl has it
  const dvec3 way = glm::normalize(key + spread * dvec3(sample_place(sample) - 0.5, 0));
  scene::View light{view.camera, {.clip = view.look.clip}, glm::ivec2(side)};
  light.camera.turn(glm::normalize(dvec3(way.y, -way.x, 0)) * glm::degrees(std::acos(way.z)));
  light.camera.orthographic = true;
  light.camera.distance *= 1.1 * glm::length(dvec2(view.image)) / view.image.y;
  if (light.look.clip && light.look.clip->normal == dvec3(0))
    light.look.clip->normal = dvec3(0, 0, 1) * view.camera.orientation();
  return light;
}

}  // namespace

ShadowPass::Images::Images(Device& owner, int texels)
    : side(texels), charge(owner, size_t{8} * side * side) {
  constexpr std::array<GLenum, 3> outputs{GL_NONE, GL_NONE, GL_COLOR_ATTACHMENT0};
  glNamedFramebufferTexture(target, GL_COLOR_ATTACHMENT0, depths, 0);
  glNamedFramebufferTexture(target, GL_DEPTH_ATTACHMENT, depth_test, 0);
  glNamedFramebufferDrawBuffers(target, outputs.size(), outputs.data());
  gl::check("making room for shadows");
}

void ShadowPass::draw(Drawables drawables, const scene::View& view, int sample,
                      const GeometryPass& geometry, const gl::Buffer& uniforms) {
  if (view.look.shadows == 0) return images_.reset();
  const int side = std::clamp(3 * view.image.y / 2, 512, 3072);
  if (!images_ || images_->side != side) images_.emplace(device_, side);
  const scene::View light = from_the_light(view, sample, side);
  const BoundView bound(light, 0, uniforms);
  glBindFramebuffer(GL_FRAMEBUFFER, images_->target);
  GBuffer::clear(glm::ivec2(side));
  geometry.draw(drawables, bound);

  texel_ = bound.block.pixel_size;
  const glm::dmat4 to_texels = glm::scale(glm::translate(glm::dmat4(1), dvec3(side, side, 0) / 2.0),
                                          dvec3(1.0 / texel_, 1.0 / texel_, -1));
  to_light_ = to_texels * to_eye(light.camera, view.camera.target) *
              glm::inverse(to_eye(view.camera, view.camera.target));
}

void ShadowPass::bind(const gl::Program& shading) const {
  if (!images_) return;
  glProgramUniformMatrix4fv(shading, 2, 1, GL_FALSE, &to_light_[0][0]);
  glProgramUniform1f(shading, 6, texel_);
  glBindTextureUnit(8, images_->depths);
}

}  // namespace corpuscle::render
