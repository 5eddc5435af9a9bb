#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/colour.hpp"

namespace corpuscle {

/// The stops of a scale, or colours for categories in turn. Kernels take it by value.
struct Palette {
  std::array<Rgba, 12> colours{};
  int count = 0;

  CORPUSCLE_HD Rgba category(size_t number) const { return colours[number % count]; }
  /// The colour at a fraction of the scale. NaN gets the middle one.
  CORPUSCLE_HD Rgba at(float fraction) const {
    const float place = (fraction >= 0  ? glm::min(fraction, 1.0F)
                         : fraction < 0 ? 0
                                        : 0.5F) *
                        (count - 1);
    const int below = glm::min(static_cast<int>(place), count - 2);
    return pack_colour(
        glm::mix(unpack_colour(colours[below]), unpack_colour(colours[below + 1]), place - below));
  }
  bool operator==(const Palette&) const = default;
};

/// The first of each list is the default.
std::vector<std::string> scale_palette_names();
std::vector<std::string> category_palette_names();
Palette palette_named(std::string_view name);

}  // namespace corpuscle
