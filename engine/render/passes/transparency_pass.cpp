#include "render/passes/transparency_pass.hpp"

#include <glm/matrix.hpp>

#include <algorithm>
#include <array>

#include "render/gl/uniforms.hpp"

namespace corpuscle::render {
namespace {

// As the shaders have them.
constexpr size_t sheet_bytes = 4 * sizeof(uint32_t);
constexpr GLint opacity_uniform = 1;

constexpr size_t bytes_a_pixel = 10 + 2 * sheet_bytes;

bool is_volume(const Drawable* drawable) {
  return drawable->geometry.shape == Shape::volume && drawable->geometry.points > 0;
}

}  // namespace

TransparencyPass::Images::Images(Device& owner, glm::ivec2 pixels)
    : size(pixels), charge(owner, bytes_a_pixel * size.x * size.y) {
  constexpr std::array<GLenum, 2> attachments{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
  glNamedFramebufferTexture(target, attachments[0], weighted_colour, 0);
  glNamedFramebufferTexture(target, attachments[1], thickness, 0);
  glNamedFramebufferDrawBuffers(target, attachments.size(), attachments.data());
  gl::check_limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, sheet_bytes * size.x * size.y,
                  "bytes for transparent surfaces");
  gl::check_limit(GL_MAX_TEXTURE_BUFFER_SIZE, size_t{1} * size.x * size.y,
                  "texels for transparent surfaces");
  for (const gl::Buffer* each : {&sheet_depths, &sheet_colours})
    glNamedBufferStorage(*each, sheet_bytes * size.x * size.y, nullptr, 0);
  glTextureBuffer(depth_texels, GL_RGBA32UI, sheet_depths);
  glTextureBuffer(colour_texels, GL_RGBA32UI, sheet_colours);
  gl::check("making room for an image");
}

bool TransparencyPass::draw(Drawables drawables, const BoundView& bound, const GBuffer& behind,
                            const GeometryPass& solids) {
  const auto is_translucent = [](const Drawable* drawable) {
    return drawable->geometry.translucent_links > 0 || drawable->geometry.has_translucent_balls() ||
           is_volume(drawable);
  };
  if (std::ranges::none_of(drawables, is_translucent)) {
    images_.reset();
    return false;
  }
  if (!images_ || images_->size != behind.size) images_.emplace(device_, behind.size);

  constexpr uint32_t no_sheet = UINT32_MAX;
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glClearNamedBufferData(images_->sheet_depths, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT,
                         &no_sheet);
  glClearNamedBufferData(images_->sheet_colours, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT,
                         nullptr);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, images_->sheet_depths);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 4, images_->sheet_colours);
  glBindTextureUnit(9, images_->depth_texels);
  glBindTextureUnit(10, images_->colour_texels);
  glBindTextureUnit(2, behind.eye_depth);
  glBindFramebuffer(GL_FRAMEBUFFER, images_->target);
  constexpr std::array<float, 4> clear{};
  for (const GLint image : {0, 1}) glClearBufferfv(GL_COLOR, image, clear.data());
  for (const bool is_sorting : {true, false}) draw_surfaces(drawables, bound, solids, is_sorting);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);

  glBindImageTexture(3, images_->weighted_colour, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA16F);
  glBindImageTexture(4, images_->thickness, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R16F);
  for (const Drawable* drawable : drawables) {
    if (is_volume(drawable)) draw_volume(*drawable, bound);
  }
  glBindTextureUnit(4, images_->weighted_colour);
  glBindTextureUnit(5, images_->thickness);
  return true;
}

void TransparencyPass::draw_surfaces(Drawables drawables, const BoundView& bound,
                                     const GeometryPass& solids, bool is_sorting) const {
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  for (const Drawable* drawable : drawables) {
    const Geometry& geometry = drawable->geometry;
    const bool is_mesh = geometry.translucent_links > 0;
    if (!is_mesh && !geometry.has_translucent_balls()) continue;
    const bool is_cut = bound.clips(geometry.is_clipped);
    glUseProgram(
        (is_mesh ? mesh_ : sphere_).with({{"is_sorting", is_sorting}, {"shows_inside", false}}));
    if (!is_sorting) glUniform1f(opacity_uniform, geometry.opacity);
    glUniform1i(clipped_uniform, is_cut ? 1 : 0);
    geometry.for_each_copy([&](dvec3 origin) {
      set_matrix(to_eye(bound.view.camera, origin));
      if (!is_mesh) return solids.draw_spheres(drawable->points.name(), geometry.points);
      glEnable(GL_CULL_FACE);
      solids.draw_triangles(Shape::mesh, drawable->points.name(), drawable->links.name(),
                            geometry.links - geometry.translucent_links, geometry.translucent_links,
                            is_cut);
    });
  }
  glDisable(GL_BLEND);
  glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
}

void TransparencyPass::draw_volume(const Drawable& drawable, const BoundView& bound) const {
  glUseProgram(volume_);
  set_matrix(glm::inverse(from_texture_to_eye(bound.view.camera, *drawable.geometry.lattice)));
  glUniform1i(clipped_uniform, bound.clips(drawable.geometry.is_clipped) ? 1 : 0);
  glUniform1f(opacity_uniform, drawable.geometry.opacity);
  bind_map(drawable.map.name());
  gl::dispatch(volume_, images_->size);
  glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                  GL_SHADER_STORAGE_BARRIER_BIT);
  glBindTextureUnit(map_unit, 0);
}

}  // namespace corpuscle::render
