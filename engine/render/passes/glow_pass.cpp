#include "render/passes/glow_pass.hpp"

#include <algorithm>
#include <cmath>

#include "data/geometry.hpp"
#include "render/gl/uniforms.hpp"

namespace corpuscle::render {
namespace {

// As shaders/glow.glsl has them.
constexpr int levels = 7;
constexpr GLint corner_uniform = 4;
constexpr GLint size_uniform = 5;

constexpr int widest_texel = 1 << (levels - 1);
constexpr size_t bytes_a_sum = 12;
constexpr size_t bytes_a_texel = bytes_a_sum + 8;

bool glows(const Drawable* drawable) {
  return drawable->geometry.shape == Shape::glow && drawable->geometry.points > 0;
}

}  // namespace

GlowPass::Pyramid::Pyramid(Device& owner, glm::ivec2 pixels)
    : size(pixels), charge(owner, texels() * bytes_a_texel) {
  gl::check_limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, texels() * bytes_a_sum,
                  "bytes for the light of a glow");
  gl::check_limit(GL_MAX_TEXTURE_BUFFER_SIZE, texels(), "texels for the light of a glow");
  glNamedBufferStorage(sums, texels() * bytes_a_sum, nullptr, 0);
  glTextureBuffer(sum_texels, GL_RGB32UI, sums);
  glTextureStorage2D(light, levels, GL_RGBA16F, size.x, size.y);
  glTextureParameteri(light, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTextureParameteri(light, axis, GL_CLAMP_TO_EDGE);
  gl::check("making room for an image");
}

std::optional<glm::ivec2> GlowPass::draw(Drawables drawables, const scene::View& view,
                                         const GBuffer& behind) {
  double brightest = 0;
  double all_light = 0;
  for (const Drawable* drawable : drawables) {
    if (!glows(drawable)) continue;
    brightest = std::max(brightest, drawable->geometry.light);
    all_light += drawable->geometry.light * static_cast<double>(drawable->geometry.points);
  }
  if (brightest == 0) {
    pyramid_.reset();
    return std::nullopt;
  }
  // Aligned to the whole image, and with a rim for the light that comes in, so that tiles match.
  const int rim = view.region.size == view.image ? 1 : 3;
  const glm::ivec2 low = (view.region.corner / widest_texel - rim) * widest_texel;
  const glm::ivec2 high =
      ((view.region.corner + view.region.size - 1) / widest_texel + 1 + rim) * widest_texel;
  if (!pyramid_ || pyramid_->size != high - low) pyramid_.emplace(device_, high - low);
  const glm::ivec2 corner = low - view.region.corner;
  glProgramUniform2iv(splat_, corner_uniform, 1, &corner.x);
  glProgramUniform2iv(splat_, size_uniform, 1, &pyramid_->size.x);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, pyramid_->sums);
  glBindTextureUnit(2, behind.eye_depth);
  glBindTextureUnit(11, pyramid_->sum_texels);
  glBindTextureUnit(7, pyramid_->light);

  // So large that all the particles, each four times as bright for being near, fit in one texel.
  const double quantum = std::max(brightest / 4096, all_light / 1e9);
  glClearNamedBufferData(pyramid_->sums, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
  for (const Drawable* drawable : drawables) {
    if (glows(drawable)) splat(*drawable, view, quantum);
  }
  glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);

  const double pixel_size = 2 * view.camera.half_height() / view.image.y;
  for (int level = levels - 1; level >= 0; --level) {
    const gl::Program& gather = gather_.with({{"is_finest", level == 0}});
    glUseProgram(gather);
    glUniform1i(0, level);
    glUniform1f(1, static_cast<float>(quantum / (pixel_size * pixel_size)));
    glUniform2iv(size_uniform, 1, &pyramid_->size.x);
    glBindImageTexture(5, pyramid_->light, level, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16F);
    gl::dispatch(gather, pyramid_->size >> level);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
  }
  return -corner;
}

void GlowPass::splat(const Drawable& drawable, const scene::View& view, double quantum) const {
  const Geometry& geometry = drawable.geometry;

  glUseProgram(splat_);
  set_matrix(to_eye(view.camera, geometry.origin));
  glUniform1i(clipped_uniform, geometry.is_clipped && view.look.clip ? 1 : 0);

  glUniform1f(2, static_cast<float>(geometry.light / quantum));
  gl::in_storage_batches(0, drawable.points.name(), geometry.points, sizeof(GlowPoint),
                         [](GLuint count) {
                           constexpr GLuint groups_in_a_row = 1024;
                           const GLuint groups = (count + 255) / 256;
                           glUniform1ui(1, count);
                           glDispatchCompute(std::min(groups, groups_in_a_row),
                                             (groups + groups_in_a_row - 1) / groups_in_a_row, 1);
                         });
}

}  // namespace corpuscle::render
