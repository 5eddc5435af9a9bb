#pragma once

#include <cstdint>

#include "core/vector.hpp"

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
