#pragma once

#include <memory>
#include <string_view>

#include "data/image.hpp"

namespace corpuscle::render {

/// Sets a line of UTF-8 text in the program's font.
class TextRasteriser {
 public:
  TextRasteriser();
  ~TextRasteriser();

  /// An image that is `height` pixels high, and as wide as the words.
  Image set(std::string_view words, int height, Rgba colour);

 private:
  struct Font;
  std::unique_ptr<Font> font_;
};

}  // namespace corpuscle::render
