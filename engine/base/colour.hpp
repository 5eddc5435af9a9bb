#pragma once

#include <cstdint>

#include "base/vector.hpp"

namespace corpuscle {

/// An sRGB colour as four bytes in memory: red, green, blue and alpha.
using Rgba = uint32_t;

/// From the 0xRRGGBB that people write.
constexpr Rgba from_hex(uint32_t hex) {
  return 0xff000000U | (hex & 0xffU) << 16 | (hex & 0xff00U) | hex >> 16;
}

CORPUSCLE_HD inline vec3 unpack_colour(Rgba colour) {
  return vec3(colour & 0xffU, (colour >> 8) & 0xffU, (colour >> 16) & 0xffU) * (1.0F / 255);
}

CORPUSCLE_HD inline Rgba pack_colour(vec3 colour) {
  const glm::uvec3 bytes(glm::clamp(colour, 0.0F, 1.0F) * 255.0F + 0.5F);
  return 0xff000000U | bytes.z << 16 | bytes.y << 8 | bytes.x;
}

/// Colours that are easy to tell apart, in turn.
CORPUSCLE_HD inline Rgba category_colour(size_t category) {
  constexpr int count = 12;
  constexpr uint32_t palette[count] = {0x5fa8d9, 0xf0a05a, 0x6cc49a, 0xe07a8c, 0xa890dc, 0xe6d06c,
                                       0x5cc8cc, 0xc49478, 0xe8a4d0, 0xa4c060, 0x7c8ce0, 0xb4bcc4};
  return from_hex(palette[category % count]);
}

constexpr int colour_scale_stops = 7;

/// From dark violet through teal to yellow, steadily lighter, after viridis.
CORPUSCLE_HD inline Rgba scale_colour(float fraction) {
  constexpr uint32_t stops[colour_scale_stops] = {0x482878, 0x3b528b, 0x2c728e, 0x21918c,
                                                  0x35b779, 0x90d743, 0xfde725};
  const float place = glm::clamp(fraction, 0.0F, 1.0F) * (colour_scale_stops - 1);
  const int below = glm::min(static_cast<int>(place), colour_scale_stops - 2);
  return pack_colour(glm::mix(unpack_colour(from_hex(stops[below])),
                              unpack_colour(from_hex(stops[below + 1])), place - below));
}

}  // namespace corpuscle
