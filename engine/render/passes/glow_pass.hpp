#pragma once

#include <optional>

#include "render/passes/gbuffer.hpp"
#include "render/renderer.hpp"

namespace corpuscle::render {

/// Sums the light of glowing particles in compute shaders, for shading to lay over the picture.
/// A particle costs the same however far its light spreads.
class GlowPass {
 public:
  explicit GlowPass(Device& device) : device_(device) {}

  /// Leaves the light bound for shaders/shade.comp, and gives the texel of the region's first
  /// pixel. Gives nothing if nothing glows.
  std::optional<glm::ivec2> draw(Drawables drawables, const scene::View& view,
                                 const GBuffer& behind);

 private:
  struct Pyramid {
    Pyramid(Device& owner, glm::ivec2 pixels);

    size_t texels() const { return size_t{4} * size.x * size.y / 3; }

    glm::ivec2 size;
    Charge charge;
    gl::Buffer sums = gl::create<gl::Buffer>(glCreateBuffers);
    gl::Texture sum_texels = gl::create<gl::Texture>(glCreateTextures, GLenum{GL_TEXTURE_BUFFER});
    gl::Texture light = gl::create<gl::Texture>(glCreateTextures, GLenum{GL_TEXTURE_2D});
  };

  /// Sums are of whole quanta of light.
  void splat(const Drawable& drawable, const scene::View& view, double quantum) const;

  Device& device_;
  std::optional<Pyramid> pyramid_;
  gl::Program splat_ = gl::make_program({{"clip.glsl", "glow.glsl", "glow_splat.comp"}});
  gl::Variants gather_{gl::Stages{{"glow.glsl", "glow_gather.comp"}}};
};

}  // namespace corpuscle::render
