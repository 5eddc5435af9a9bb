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
constexpr GLuint nearest_unit = 11;

constexpr size_t bytes_a_pixel = 14 + 2 * sheet_bytes;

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
  glNamedFramebufferTexture(nearest_target, attachments[0], nearest, 0);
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

void TransparencyPass::draw_layer(const Drawable& drawable, const BoundView& bound,
                                  const GeometryPass& solids, Step step) const {
  const Geometry& geometry = drawable.geometry;
  const bool is_cut = bound.clips(geometry.is_clipped);
  const bool has_sticks = geometry.shape == Shape::balls && geometry.links > 0;
  const auto draw_with = [&](const gl::Variants& programs, const auto& draw_copy) {
    glUseProgram(programs.with({{"is_sorting", step == Step::sorting},
                                {"finds_nearest", step == Step::finding_nearest},
                                {"is_merged", has_sticks},
                                {"shows_inside", false}}));
    if (step == Step::colouring) glUniform1f(opacity_uniform, geometry.opacity);
    glUniform1i(clipped_uniform, is_cut ? 1 : 0);
    geometry.for_each_copy([&](dvec3 origin) {
      set_matrix(to_eye(bound.view.camera, origin));
      draw_copy();
    });
  };
  const GLuint points = drawable.points.name();
  const GLuint links = drawable.links.name();
  if (geometry.shape == Shape::mesh) {
    return draw_with(mesh_, [&] {
      glEnable(GL_CULL_FACE);
      solids.draw_triangles(Shape::mesh, points, links, geometry.links - geometry.translucent_links,
                            geometry.translucent_links, is_cut);
    });
  }
  draw_with(sphere_, [&] { solids.draw_spheres(points, geometry.points); });
  if (has_sticks)
    draw_with(stick_, [&] {
      solids.draw_sticks(geometry, points, geometry.points, links, geometry.links);
    });
}

void TransparencyPass::draw_surfaces(Drawables drawables, const BoundView& bound,
                                     const GeometryPass& solids, bool is_sorting) const {
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  for (const Drawable* drawable : drawables) {
    const Geometry& geometry = drawable->geometry;
    if (geometry.translucent_links == 0 && !geometry.has_translucent_balls()) continue;
    if (geometry.has_translucent_balls() && geometry.links > 0) {
      constexpr std::array<float, 4> farthest{GBuffer::nothing};
      glBindTextureUnit(nearest_unit, 0);
      glBindFramebuffer(GL_FRAMEBUFFER, images_->nearest_target);
      glClearBufferfv(GL_COLOR, 0, farthest.data());
      glBlendEquation(GL_MIN);
      draw_layer(*drawable, bound, solids, Step::finding_nearest);
      glBlendEquation(GL_FUNC_ADD);
      glBindFramebuffer(GL_FRAMEBUFFER, images_->target);
      glBindTextureUnit(nearest_unit, images_->nearest);
    }
    draw_layer(*drawable, bound, solids, is_sorting ? Step::sorting : Step::colouring);
  }
  glDisable(GL_BLEND);
  glBindTextureUnit(nearest_unit, 0);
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
