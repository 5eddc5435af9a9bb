#pragma once

#include <memory>
#include <optional>
#include <span>

#include "compute/device.hpp"
#include "data/image.hpp"
#include "render/gl/drawable.hpp"
#include "scene/view.hpp"

namespace corpuscle::render {

using Drawables = std::span<const Drawable* const>;

/// The distance along the line of sight to the nearest opaque thing, by pixel from the bottom left.
struct DepthImage {
  static constexpr float nothing = 3e38F;

  glm::ivec2 size{0};
  std::vector<float> depths;

  /// By fractions of the width and the height, from the top left.
  float at(dvec2 fractions) const {
    const glm::ivec2 pixel =
        glm::clamp(glm::ivec2(fractions * dvec2(size)), glm::ivec2(0), size - 1);
    return depths[size_t{1} * (size.y - 1 - pixel.y) * size.x + pixel.x];
  }
};

/// Draws geometry into a G-buffer, and lights that in a compute shader.
class Renderer {
 public:
  /// With this many samples, edges are smooth and occlusion has no grain.
  static constexpr int full_samples = 16;
  struct Times {
    double geometry_ms = 0;
    double shading_ms = 0;
  };

  struct Hit {
    size_t drawable = 0;
    std::optional<uint32_t> particle;
    dvec3 point{0};
  };

  /// Needs a current context. Its images count as memory of `device`.
  explicit Renderer(Device& device);
  ~Renderer();

  /// Sample 0 starts a picture. Each later one is shifted within the pixel and averaged into it.
  /// A caller that will draw all of a picture's `samples` in turn may say so, which is faster.
  void draw(Drawables drawables, const scene::View& view, int sample, int samples = 0);
  /// Copies the picture to the bound framebuffer, with its bottom left corner at `corner`.
  void present(glm::ivec2 corner) const;
  Image read() const;
  /// The depths of the latest sample.
  DepthImage read_depths() const;
  /// What the picture shows at a pixel, counted from its bottom left corner.
  std::optional<Hit> pick(glm::ivec2 pixel) const;
  /// The GPU's times for a recent sample.
  Times times();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace corpuscle::render
