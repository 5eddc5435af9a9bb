#pragma once

#include <vector>

#include "base/colour.hpp"

namespace corpuscle {

struct Image {
  int width = 0;
  int height = 0;
  std::vector<Rgba> pixels;  ///< from the top row down

  Rgba at(int x, int y) const { return pixels[static_cast<size_t>(y) * width + x]; }
};

}  // namespace corpuscle
