#include "render/veil_pass.hpp"

#include <glm/matrix.hpp>

#include <algorithm>
#include <array>

#include "render/uniforms.hpp"

namespace corpuscle {
namespace {

constexpr size_t bytes_a_pixel = 10;
constexpr GLint opacity_uniform = 1;

bool is_volume(const Drawable* drawable) {
  return drawable->geometry.shape == Shape::volume && drawable->geometry.points > 0;
}

}  // namespace

VeilPass::Images::Images(Device& owner, glm::ivec2 pixels) : device(owner), size(pixels) {
  constexpr std::array<GLenum, 2> attachments{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
  glNamedFramebufferTexture(target, attachments[0], weighted_colour, 0);
  glNamedFramebufferTexture(target, attachments[1], thickness, 0);
  glNamedFramebufferDrawBuffers(target, attachments.size(), attachments.data());
  gl::check("making room for an image");
  device.charge(bytes_a_pixel * size.x * size.y);
}

VeilPass::Images::~Images() {
  device.refund(bytes_a_pixel * size.x * size.y);
}

bool VeilPass::draw(Drawables drawables, const Camera& camera, const GBuffer& behind,
                    const GeometryPass& meshes) {
  const auto is_translucent = [](const Drawable* drawable) {
    return drawable->geometry.translucent_links > 0 || is_volume(drawable);
  };
  if (std::ranges::none_of(drawables, is_translucent)) return false;
  if (!images_ || images_->size != behind.size) images_.emplace(device_, behind.size);

  glNamedFramebufferTexture(images_->target, GL_DEPTH_ATTACHMENT, behind.depth_test, 0);
  glBindFramebuffer(GL_FRAMEBUFFER, images_->target);
  constexpr std::array<float, 4> clear{};
  for (const GLint image : {0, 1}) glClearBufferfv(GL_COLOR, image, clear.data());
  draw_meshes(drawables, camera, meshes);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);

  glBindTextureUnit(2, behind.eye_depth);
  glBindImageTexture(3, images_->weighted_colour, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA16F);
  glBindImageTexture(4, images_->thickness, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R16F);
  for (const Drawable* drawable : drawables) {
    if (is_volume(drawable)) draw_volume(*drawable, camera);
  }
  glBindTextureUnit(4, images_->weighted_colour);
  glBindTextureUnit(5, images_->thickness);
  return true;
}

void VeilPass::draw_meshes(Drawables drawables, const Camera& camera,
                           const GeometryPass& meshes) const {
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_DEPTH_TEST);
  glDepthMask(GL_FALSE);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  glUseProgram(mesh_);
  for (const Drawable* drawable : drawables) {
    const Geometry& geometry = drawable->geometry;
    if (geometry.translucent_links == 0) continue;
    glUniform1f(opacity_uniform, geometry.opacity);
    geometry.for_each_copy([&](dvec3 origin) {
      set_matrix(to_eye(camera, origin));
      meshes.draw_triangles(*drawable, geometry.links - geometry.translucent_links,
                            geometry.translucent_links);
    });
  }
  glDisable(GL_BLEND);
  glDepthMask(GL_TRUE);
  glDisable(GL_DEPTH_TEST);
  glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
}

void VeilPass::draw_volume(const Drawable& drawable, const Camera& camera) const {
  glUseProgram(volume_);
  set_matrix(glm::inverse(from_texture_to_eye(camera, *drawable.geometry.lattice)));
  glUniform1f(opacity_uniform, drawable.geometry.opacity);
  bind_map(drawable.map.name());
  gl::dispatch(volume_, images_->size);
  glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
  glBindTextureUnit(map_unit, 0);
}

}  // namespace corpuscle
