#include "render/renderer.hpp"

#include <glm/exponential.hpp>
#include <glm/mat4x4.hpp>

#include <algorithm>

#include "core/error.hpp"
#include "render/gbuffer.hpp"
#include "render/geometry_pass.hpp"
#include "render/glow_pass.hpp"
#include "render/veil_pass.hpp"

namespace corpuscle {
namespace {

/// The block View of shaders/view.glsl.
struct ViewBlock {
  glm::mat4 projection;
  vec3 background;
  float pixel_size;
  glm::vec2 first_pixel;
  float target_depth;
  float half_height;
  float depth_cue;
  float occlusion;
  float occlusion_pixels;
  uint32_t sample_index;
  alignas(16) uint32_t orthographic;
};

/// Where in its pixel a sample lies, starting in the middle: the R2 low-discrepancy sequence.
glm::dvec2 sample_place(int sample) {
  return glm::fract(0.5 + glm::dvec2(0.7548776662, 0.5698402910) * static_cast<double>(sample));
}

ViewBlock make_block(const View& view, int sample) {
  const Camera& camera = view.camera;
  const double pixel_size = 2 * camera.half_height() / view.image.y;
  const glm::dvec2 first_pixel =
      glm::dvec2(view.region.corner) - glm::dvec2(view.image) / 2.0 + sample_place(sample);
  const glm::dvec2 half_region = glm::dvec2(view.region.size) / 2.0;
  const glm::dvec2 scale = 1.0 / (half_region * pixel_size);
  const glm::dvec2 shift = -(first_pixel - 0.5 + half_region) / half_region;

  glm::dmat4 projection(0);
  if (camera.orthographic) {
    const double depth_range = 1000 * camera.distance;
    projection[0].x = scale.x;
    projection[1].y = scale.y;
    projection[2].z = 1 / depth_range;
    projection[3] = {shift, 0.5, 1};
  } else {
    projection[0].x = scale.x * camera.distance;
    projection[1].y = scale.y * camera.distance;
    projection[2] = {-shift, 0, -1};
    projection[3].z = camera.distance / 100;  // the nearest depth; there is no farthest
  }
  return {.projection = projection,
          .background = glm::pow(unpack_colour(view.look.background), vec3(2.2F)),
          .pixel_size = static_cast<float>(pixel_size),
          .first_pixel = first_pixel,
          .target_depth = static_cast<float>(camera.distance),
          .half_height = static_cast<float>(camera.half_height()),
          .depth_cue = view.look.depth_cue,
          .occlusion = view.look.occlusion,
          .occlusion_pixels = static_cast<float>(view.occlusion_pixels()),
          .sample_index = static_cast<uint32_t>(sample),
          .orthographic = camera.orthographic ? 1U : 0U};
}

}  // namespace

struct Renderer::State {
  Device& device;
  GeometryPass geometry_pass;
  VeilPass veil_pass{device};
  GlowPass glow_pass{device};
  gl::Program occlusion = gl::make_program({{"occlusion.comp"}});
  gl::Program shading = gl::make_program({{"lighting.glsl", "shade.comp"}});
  gl::Buffer uniforms = gl::create<gl::Buffer>(glCreateBuffers);
  gl::Timer geometry_timer;
  gl::Timer shading_timer;
  std::optional<GBuffer> images;
  Camera camera;
  ViewBlock block{};

  const GBuffer& drawn() const {
    if (!images) fail("There is no picture, since there was no memory to draw one.");
    return *images;
  }
};

Renderer::Renderer(Device& device) : state_(new State{device}) {
  glNamedBufferStorage(state_->uniforms, sizeof(ViewBlock), nullptr, GL_DYNAMIC_STORAGE_BIT);
}

Renderer::~Renderer() = default;

void Renderer::draw(Drawables drawables, const View& view, int sample) {
  State& state = *state_;
  if (!state.images || state.images->size != view.region.size) {
    state.images.emplace(state.device, view.region.size);
  }
  const GBuffer& images = *state.images;
  state.camera = view.camera;
  state.block = make_block(view, sample);
  glNamedBufferSubData(state.uniforms, 0, sizeof(ViewBlock), &state.block);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, state.uniforms);

  state.geometry_timer.start();
  images.bind_and_clear();
  state.geometry_pass.draw(drawables, view.camera);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  const bool is_veiled = state.veil_pass.draw(drawables, view.camera, images, state.geometry_pass);
  const glm::ivec2 glow = state.glow_pass.draw(drawables, view, images).value_or(glm::ivec2(-1));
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
  glProgramUniform1i(state.shading, 0, is_veiled ? 1 : 0);
  glProgramUniform2iv(state.shading, 1, 1, &glow.x);
  gl::dispatch(state.shading, images.size);
  glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                  GL_TEXTURE_UPDATE_BARRIER_BIT);
  state.shading_timer.stop();
  gl::check("drawing");
}

void Renderer::present(glm::ivec2 corner) const {
  const GBuffer& images = state_->drawn();
  const glm::ivec2 end = corner + images.size;
  glBlitNamedFramebuffer(images.picture_source, 0, 0, 0, images.size.x, images.size.y, corner.x,
                         corner.y, end.x, end.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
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

  const Camera& camera = state_->camera;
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

Image render_image(Renderer& renderer, Drawables drawables, View view, int samples, int tile) {
  constexpr int pattern = 4;  // the pixels after which occlusion's pattern repeats
  const int margin = view.occlusion_pixels() + pattern;
  const glm::ivec2 size = view.image;
  Image image{size.x, size.y, std::vector<Rgba>(size_t{1} * size.x * size.y)};
  for (glm::ivec2 low(0); low.y < size.y; low.y += tile) {
    for (low.x = 0; low.x < size.x; low.x += tile) {
      const glm::ivec2 high = glm::min(low + tile, size);
      const glm::ivec2 outer_low = glm::max(low - margin, 0) / pattern * pattern;
      const glm::ivec2 outer_high = glm::min(high + margin, size);
      view.region = {outer_low, outer_high - outer_low};
      for (int sample = 0; sample < samples; ++sample) renderer.draw(drawables, view, sample);
      const Image part = renderer.read();
      for (int y = low.y; y < high.y; ++y) {
        std::copy_n(
            &part.pixels[size_t{1} * (outer_high.y - 1 - y) * part.width + low.x - outer_low.x],
            high.x - low.x, &image.pixels[size_t{1} * (size.y - 1 - y) * size.x + low.x]);
      }
    }
  }
  return image;
}

}  // namespace corpuscle
