#include <algorithm>

#include "base/strings.hpp"
#include "render/overlays/annotator.hpp"

namespace corpuscle::render {

Captions::Captions(TextRasteriser& text_rasteriser, int height, Rgba background)
    : text_rasteriser_(text_rasteriser),
      height_(height),
      pad_(height / 3),
      backing_((background & 0xffffff) | 0xc0000000),
      ink_(ink_on(background)) {}

Image Captions::card(glm::ivec2 content) const {
  Image image = blank_image(content + 2 * pad_);
  paint_box(image, {0, 0}, content + 2 * pad_, backing_, static_cast<float>(pad_));
  return image;
}

Overlay Captions::tag(std::string_view words) {
  const Image line = set(words);
  Overlay overlay{.image = card({line.width, height_ - pad_}), .words = std::string(words)};
  paint(overlay.image, {pad_, pad_ / 2}, line);
  return overlay;
}

Overlay Captions::scale(const std::string& title, const std::function<Rgba(float)>& colour,
                        const std::function<double(float)>& value) {
  const Image heading = set(title);
  const int width = std::max(heading.width, 11 * height_);
  const int top = height_ + 2 * pad_;
  const int thickness = 2 * height_ / 3;
  Overlay overlay{
      .image = card({width, top + thickness + height_}), .name = "legend", .words = title + ":"};
  paint(overlay.image, glm::ivec2(pad_), heading);
  for (int x = 0; x < width; ++x)
    paint_box(overlay.image, {pad_ + x, top}, {1, thickness},
              colour(static_cast<float>(x) / static_cast<float>(width - 1)));
  for (const int half : {0, 1, 2}) {
    const std::string tick = readable(value(static_cast<float>(half) / 2));
    const Image digits = set(tick);
    paint(overlay.image, {pad_ + half * (width - digits.width) / 2, top + thickness + pad_},
          digits);
    overlay.words += " " + tick;
  }
  return overlay;
}

Overlay Captions::list(const std::string& title,
                       std::span<const std::pair<std::string, Rgba>> entries) {
  constexpr size_t most = 12;
  const size_t shown = std::min(entries.size(), most);
  std::string words = title + ":";
  std::vector<Image> lines{set(title)};
  for (const auto& entry : entries.first(shown)) {
    lines.push_back(set(entry.first));
    words += " " + entry.first;
  }
  if (entries.size() > most) lines.push_back(set("and more"));
  const int pitch = height_ + pad_ / 2;
  const int width = std::ranges::max_element(lines, {}, &Image::width)->width + pitch;
  Overlay overlay{.image = card({width, pitch * static_cast<int>(lines.size()) - pad_ / 2}),
                  .name = "legend",
                  .words = words};
  for (size_t i = 0; i < lines.size(); ++i) {
    const glm::ivec2 corner(pad_, pad_ + pitch * static_cast<int>(i));
    const bool has_swatch = i > 0 && i <= shown;
    if (has_swatch)
      paint_box(overlay.image, corner + height_ / 10, glm::ivec2(4 * height_ / 5),
                entries[i - 1].second, static_cast<float>(height_) / 6);
    paint(overlay.image, corner + glm::ivec2(has_swatch ? pitch : 0, 0), lines[i]);
  }
  return overlay;
}

Overlay Captions::bar(std::string_view words, int pixels) {
  const Image line = set(words);
  const int width = std::max(line.width, pixels);
  const int thickness = std::max(height_ / 5, 1);
  Overlay overlay{.image = card({width, height_ + pad_ + thickness}),
                  .name = "scale_bar",
                  .words = std::string(words)};
  paint(overlay.image, {pad_ + (width - line.width) / 2, pad_}, line);
  paint_box(overlay.image, {pad_ + (width - pixels) / 2, height_ + 2 * pad_}, {pixels, thickness},
            ink_);
  return overlay;
}

}  // namespace corpuscle::render
