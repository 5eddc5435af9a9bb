#include "render/overlays/overlay.hpp"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <imstb_truetype.h>

#include <bit>
#include <map>

#include "base/assets.hpp"

namespace corpuscle::render {
namespace {

/// Takes one character of UTF-8. A stray byte stands for itself.
int take_character(std::string_view& words) {
  const auto first = static_cast<uint8_t>(words[0]);
  const int length = std::countl_one(first);
  int code = length < 2 ? first : first & (0x7f >> length);
  words.remove_prefix(1);
  for (int i = 1; i < std::min(length, 4) && !words.empty() && (words[0] & 0xc0) == 0x80; ++i) {
    code = code << 6 | (words[0] & 0x3f);
    words.remove_prefix(1);
  }
  return code;
}

}  // namespace

struct TextRasteriser::Font {
  struct Glyph {
    glm::ivec2 low;
    glm::ivec2 high;
    float advance;
    std::vector<uint8_t> cover;
  };

  const Glyph& glyph(int code, int height) {
    const auto [found, is_new] = glyphs.try_emplace({code, height});
    Glyph& made = found->second;
    if (!is_new) return made;
    const float scale = stbtt_ScaleForPixelHeight(&info, static_cast<float>(height));
    int advance = 0;
    stbtt_GetCodepointHMetrics(&info, code, &advance, nullptr);
    made.advance = scale * static_cast<float>(advance);
    stbtt_GetCodepointBitmapBox(&info, code, scale, scale, &made.low.x, &made.low.y, &made.high.x,
                                &made.high.y);
    const glm::ivec2 size = made.high - made.low;
    made.cover.resize(size_t{1} * size.x * size.y);
    stbtt_MakeCodepointBitmap(&info, made.cover.data(), size.x, size.y, size.x, scale, scale, code);
    return made;
  }

  stbtt_fontinfo info{};
  std::map<std::pair<int, int>, Glyph> glyphs;
};

TextRasteriser::TextRasteriser() : font_(std::make_unique<Font>()) {
  stbtt_InitFont(&font_->info, reinterpret_cast<const uint8_t*>(asset("fonts/text.ttf").data()), 0);
}

TextRasteriser::~TextRasteriser() = default;

Image TextRasteriser::set(std::string_view words, int height, Rgba colour) {
  constexpr size_t most_glyphs_kept = 4096;
  constexpr size_t longest_line = 120;
  if (font_->glyphs.size() > most_glyphs_kept) font_->glyphs.clear();
  std::vector<std::pair<const Font::Glyph*, int>> line;
  float pen = 0;
  while (!words.empty() && line.size() < longest_line) {
    line.emplace_back(&font_->glyph(take_character(words), height), std::lround(pen));
    pen += line.back().first->advance;
  }
  Image image = blank_image({std::ceil(pen) + 1, height});
  const int baseline = 4 * height / 5;
  for (const auto& [glyph, left] : line) {
    auto cover = glyph->cover.begin();
    for (int y = glyph->low.y; y < glyph->high.y; ++y) {
      for (int x = glyph->low.x; x < glyph->high.x; ++x)
        paint(image, {left + x, baseline + y}, colour, static_cast<float>(*cover++) / 255);
    }
  }
  return image;
}

}  // namespace corpuscle::render
