#include "render/overlays/overlay.hpp"

#include <algorithm>
#include <cmath>

namespace corpuscle::render {

Rgba ink_on(Rgba background) {
  return from_hex(glm::dot(unpack_colour(background), vec3(0.3F, 0.6F, 0.1F)) > 0.5F ? 0x16191d
                                                                                     : 0xe8ecf1);
}

Image blank_image(glm::ivec2 size) {
  return {size.x, size.y, std::vector<Rgba>(size_t{1} * size.x * size.y)};
}

void paint(Image& image, glm::ivec2 pixel, Rgba colour, float cover) {
  const float front = cover * static_cast<float>(colour >> 24) / 255;
  if (front <= 0 || pixel.x < 0 || pixel.y < 0 || pixel.x >= image.width || pixel.y >= image.height)
    return;
  Rgba& under = image.pixels[size_t{1} * pixel.y * image.width + pixel.x];
  const float alpha = std::lerp(static_cast<float>(under >> 24) / 255, 1.0F, front);
  under = (pack_colour(glm::mix(unpack_colour(under), unpack_colour(colour), front / alpha)) &
           0xffffff) |
          static_cast<Rgba>(std::lround(255 * alpha)) << 24;
}

void paint(Image& image, glm::ivec2 corner, const Image& over) {
  for (int y = 0; y < over.height; ++y) {
    for (int x = 0; x < over.width; ++x) paint(image, corner + glm::ivec2(x, y), over.at(x, y));
  }
}

void paint_box(Image& image, glm::ivec2 corner, glm::ivec2 size, Rgba colour, float rounding) {
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const vec2 beyond = glm::max(
          glm::abs(vec2(x, y) + 0.5F - vec2(size) / 2.0F) - vec2(size) / 2.0F + rounding, 0.0F);
      paint(image, corner + glm::ivec2(x, y), colour,
            rounding > 0 ? std::clamp(rounding + 0.5F - glm::length(beyond), 0.0F, 1.0F) : 1);
    }
  }
}

}  // namespace corpuscle::render
