// Small images that are laid over a picture, such as legends and labels. The window and exports lay
// the same ones.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "data/image.hpp"

namespace corpuscle::render {

struct Overlay {
  Image image;
  glm::ivec2 corner{0};  ///< its top left, from the picture's
  std::string name;      ///< of what it shows, if that is not a label
  std::string words;     ///< all that it says
};

/// The colour for text on a background: nearly black or nearly white.
Rgba ink_on(Rgba background);
Image blank_image(glm::ivec2 size);
/// Lays a colour over a pixel, if that is within the image. `cover` scales its alpha.
void paint(Image& image, glm::ivec2 pixel, Rgba colour, float cover = 1);
void paint(Image& image, glm::ivec2 corner, const Image& over);
void paint_box(Image& image, glm::ivec2 corner, glm::ivec2 size, Rgba colour, float rounding = 0);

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
