#include "render/renderer.hpp"

#include <algorithm>
#include <atomic>

#include "base/error.hpp"
#include "render/passes/gbuffer.hpp"
#include "render/passes/geometry_pass.hpp"
#include "render/passes/glow_pass.hpp"
#include "render/passes/projection_pass.hpp"
#include "render/passes/shadow_pass.hpp"
#include "render/passes/transparency_pass.hpp"

namespace corpuscle::render {

struct Renderer::State {
  Device& device;
  GeometryPass geometry_pass;
  TransparencyPass transparency_pass{device};
  GlowPass glow_pass{device};
  ProjectionPass projection_pass{device};
  ShadowPass shadow_pass{device};
  gl::Program occlusion = gl::make_program({{"occlusion.comp"}});
  gl::Variants shading{gl::Stages{{"lighting.glsl", "sheets.glsl", "shade.comp"}}};
  gl::Buffer uniforms = gl::create<gl::Buffer>(glCreateBuffers);
  gl::Timer geometry_timer;
  gl::Timer shading_timer;
  std::optional<GBuffer> images;
  scene::Camera camera;
  ViewBlock block{};
  uint64_t picture = 0;

  const GBuffer& drawn() const {
    if (!images) fail("There is no picture, since there was no memory to draw one.");
    return *images;
  }
};

Renderer::Renderer(Device& device) : state_(new State{device}) {
  glNamedBufferStorage(state_->uniforms, sizeof(ViewBlock), nullptr, GL_DYNAMIC_STORAGE_BIT);
}

Renderer::~Renderer() = default;

void Renderer::draw(Drawables drawables, const scene::View& view, int sample, int samples) {
  State& state = *state_;
  if (!state.images || state.images->size != view.region.size) {
    state.images.emplace(state.device, view.region.size);
  }
  const GBuffer& images = *state.images;
  const bool has_projection = state.projection_pass.draw(drawables, view);
  state.geometry_timer.start();
  state.shadow_pass.draw(drawables, view, sample, state.geometry_pass, state.uniforms);
  static std::atomic<uint64_t> pictures = 0;
  if (sample == 0) state.picture = ++pictures;
  BoundView bound(view, sample, state.uniforms);
  bound.samples = samples;
  bound.picture = state.picture;
  state.camera = view.camera;
  state.block = bound.block;
  images.bind_and_clear();
  state.geometry_pass.draw(drawables, bound);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  // OpenGL needs no barrier here, but Mesa's llvmpipe may start a compute shader while its threads
  // still rasterise. The shader would then read the depths of the picture before.
  glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
  const bool has_translucent =
      state.transparency_pass.draw(drawables, bound, images, state.geometry_pass);
  const std::optional<glm::ivec2> glow = state.glow_pass.draw(drawables, view, images);
  state.geometry_timer.stop();

  state.shading_timer.start();
  glBindTextureUnit(0, images.colour_and_layer);
  glBindTextureUnit(1, images.normal);
  glBindTextureUnit(2, images.eye_depth);
  glBindTextureUnit(3, images.occlusion);
  glBindImageTexture(0, images.average, 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA16F);
  glBindImageTexture(1, images.picture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
  glBindImageTexture(2, images.occlusion, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RG32F);
  if (view.look.occlusion > 0) {
    gl::dispatch(state.occlusion, (images.size + 1) / 2);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
  }
  const gl::Program& shading = state.shading.with({{"has_occlusion", view.look.occlusion > 0},
                                                   {"has_shadows", view.look.shadows > 0},
                                                   {"has_outlines", view.look.outlines > 0},
                                                   {"has_projection", has_projection},
                                                   {"has_translucent", has_translucent},
                                                   {"glows", glow.has_value()},
                                                   {"is_first_sample", sample == 0}});
  state.shadow_pass.bind(shading);
  if (glow) glProgramUniform2iv(shading, 1, 1, &glow->x);
  gl::dispatch(shading, images.size);
  glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                  GL_TEXTURE_UPDATE_BARRIER_BIT);
  state.shading_timer.stop();
  gl::check("drawing");
}

void Renderer::present(glm::ivec2 corner) const {
  const GBuffer& images = state_->drawn();
  const glm::ivec2 end = corner + images.size;
  glBindFramebuffer(GL_READ_FRAMEBUFFER, images.picture_source);
  glBlitFramebuffer(0, 0, images.size.x, images.size.y, corner.x, corner.y, end.x, end.y,
                    GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

Image Renderer::read() const {
  const GBuffer& images = state_->drawn();
  const int width = images.size.x;
  Image image{width, images.size.y, std::vector<Rgba>(size_t{1} * width * images.size.y)};
  glGetTextureImage(images.picture, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                    image.pixels.size() * sizeof(Rgba), image.pixels.data());
  gl::check("reading an image");
  for (int y = 0; y < image.height / 2; ++y) {
    const auto row = image.pixels.begin() + y * width;
    std::swap_ranges(row, row + width, image.pixels.end() - (y + 1) * width);
  }
  return image;
}

DepthImage Renderer::read_depths() const {
  static_assert(DepthImage::nothing == GBuffer::nothing);
  const GBuffer& images = state_->drawn();
  DepthImage image{images.size, std::vector<float>(size_t{1} * images.size.x * images.size.y)};
  glGetTextureImage(images.eye_depth, 0, GL_RED, GL_FLOAT, image.depths.size() * sizeof(float),
                    image.depths.data());
  gl::check("reading depths");
  return image;
}

std::optional<Renderer::Hit> Renderer::pick(glm::ivec2 pixel) const {
  if (!state_->images) return std::nullopt;
  const GBuffer& images = *state_->images;
  if (glm::clamp(pixel, glm::ivec2(0), images.size - 1) != pixel) return std::nullopt;
  const auto texel = [&]<class T>(const gl::Texture& texture, GLenum format, GLenum type, T value) {
    glGetTextureSubImage(texture, 0, pixel.x, pixel.y, 0, 1, 1, 1, format, type, sizeof(T), &value);
    return value;
  };
  const double depth = texel(images.eye_depth, GL_RED, GL_FLOAT, 0.0F);
  if (depth >= GBuffer::nothing) return std::nullopt;

  const scene::Camera& camera = state_->camera;
  const double scale =
      state_->block.pixel_size * (camera.orthographic ? 1 : depth / camera.distance);
  const dvec3 from_target(glm::dvec2(glm::vec2(pixel) + state_->block.first_pixel) * scale,
                          camera.distance - depth);
  const uint32_t particle = texel(images.particle, GL_RED_INTEGER, GL_UNSIGNED_INT, 0U);
  return Hit{(texel(images.colour_and_layer, GL_RGBA, GL_UNSIGNED_BYTE, Rgba{}) >> 24) - 1,
             particle == no_particle ? std::nullopt : std::optional(particle),
             camera.target + from_target * camera.orientation()};
}

Renderer::Times Renderer::times() {
  return {state_->geometry_timer.ms(), state_->shading_timer.ms()};
}

}  // namespace corpuscle::render
