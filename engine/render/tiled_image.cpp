#include "render/tiled_image.hpp"

#include <algorithm>

namespace corpuscle::render {

TiledImage::TiledImage(const scene::View& view, int samples, int tile)
    : view_(view),
      samples_(samples),
      tile_(tile),
      tiles_((view.image + tile - 1) / tile),
      image_{view.image.x, view.image.y,
             std::vector<Rgba>(size_t{1} * view.image.x * view.image.y)} {}

void TiledImage::advance(Renderer& renderer, Drawables drawables) {
  constexpr int pattern = 4;  // the pixels after which occlusion's pattern repeats
  const int margin = view_.occlusion_pixels() + pattern;
  const glm::ivec2 size = view_.image;
  const int tile = drawn_ / samples_;
  const glm::ivec2 low = tile_ * glm::ivec2(tile % tiles_.x, tile / tiles_.x);
  const glm::ivec2 high = glm::min(low + tile_, size);
  const glm::ivec2 outer_low = glm::max(low - margin, 0) / pattern * pattern;
  const glm::ivec2 outer_high = glm::min(high + margin, size);
  view_.region = {outer_low, outer_high - outer_low};
  renderer.draw(drawables, view_, drawn_ % samples_, samples_);
  if (++drawn_ % samples_ != 0) return;
  const Image part = renderer.read();
  for (int y = low.y; y < high.y; ++y) {
    std::copy_n(&part.pixels[size_t{1} * (outer_high.y - 1 - y) * part.width + low.x - outer_low.x],
                high.x - low.x, &image_.pixels[size_t{1} * (size.y - 1 - y) * size.x + low.x]);
  }
}

DepthImage TiledImage::depths(Renderer& renderer, Drawables drawables) const {
  if (const int shrinking = std::max(tiles_.x, tiles_.y); shrinking > 1) {
    renderer.draw(drawables,
                  {view_.camera, {.clip = view_.look.clip}, glm::max(view_.image / shrinking, 1)},
                  0);
  }
  return renderer.read_depths();
}

}  // namespace corpuscle::render
