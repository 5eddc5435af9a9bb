#pragma once

#include <functional>
#include <span>

#include "render/overlays/lettering.hpp"
#include "render/overlays/sticker.hpp"

namespace corpuscle {

/// Makes stickers with words of one height, in an ink that suits the background.
class Captions {
 public:
  Captions(Lettering& lettering, int height, Rgba background);

  Sticker tag(std::string_view words);
  /// Both functions take a fraction of the way from left to right.
  Sticker scale(const std::string& title, const std::function<Rgba(float)>& colour,
                const std::function<double(float)>& value);
  Sticker list(const std::string& title, std::span<const std::pair<std::string, Rgba>> entries);
  /// A line of so many pixels, under the words.
  Sticker bar(std::string_view words, int pixels);

 private:
  Image set(std::string_view words) { return lettering_.set(words, height_, ink_); }
  /// With a margin of `pad_` around the content.
  Image card(glm::ivec2 content) const;

  Lettering& lettering_;
  int height_;
  int pad_;
  Rgba backing_;
  Rgba ink_;
};

}  // namespace corpuscle
