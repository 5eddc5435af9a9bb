#include "app/serve/patches.hpp"

#include <turbojpeg.h>

#include <algorithm>
#include <memory>

#include "base/error.hpp"
#include "base/ranges.hpp"
#include "io/export/pictures.hpp"

namespace corpuscle::app::serve {
namespace {

constexpr Rgba opaque = from_hex(0);

using JpegCodec = std::unique_ptr<void, decltype(&tj3Destroy)>;

void expect_jpeg(const JpegCodec& codec, int status) {
  if (status != 0) fail("JPEG coding failed: {}.", tj3GetErrorStr(codec.get()));
}

/// The mean of each square of `shrink` pixels a side. Squares at the edge repeat its pixels.
Image cropped(const Image& picture, const Rectangle& place, int shrink) {
  const glm::ivec2 size = (place.size + shrink - 1) / shrink;
  const glm::ivec2 last = place.corner + place.size - 1;
  Image part{size.x, size.y, std::vector<Rgba>(size_t{1} * size.x * size.y)};
  Rgba* pixel = part.pixels.data();
  for (int y = place.corner.y; y <= last.y; y += shrink) {
    for (int x = place.corner.x; x <= last.x; x += shrink) {
      glm::uvec3 sum(0);
      for (int row = y; row < y + shrink; ++row) {
        for (int column = x; column < x + shrink; ++column) {
          const Rgba each = picture.at(std::min(column, last.x), std::min(row, last.y));
          sum += glm::uvec3(each, each >> 8, each >> 16) & 0xffU;
        }
      }
      const glm::uvec3 mean = sum / static_cast<unsigned>(shrink * shrink);
      *pixel++ = opaque | mean.z << 16 | mean.y << 8 | mean.x;
    }
  }
  return part;
}

std::string encode_jpeg(const Image& image, const Rectangle& place, int quality) {
  const JpegCodec codec(tj3Init(TJINIT_COMPRESS), tj3Destroy);
  const int sampling = quality >= 90 ? TJSAMP_444 : TJSAMP_420;
  for (const auto& [parameter, value] : {std::pair{TJPARAM_QUALITY, quality},
                                         {TJPARAM_SUBSAMP, sampling},
                                         {TJPARAM_OPTIMIZE, 1},
                                         {TJPARAM_NOREALLOC, 1}})
    expect_jpeg(codec, tj3Set(codec.get(), parameter, value));
  size_t size = tj3JPEGBufSize(place.size.x, place.size.y, sampling);
  const auto buffer = std::make_unique_for_overwrite<unsigned char[]>(size);
  unsigned char* bytes = buffer.get();
  const Rgba* first = &image.pixels[size_t{1} * place.corner.y * image.width + place.corner.x];
  expect_jpeg(codec,
              tj3Compress8(codec.get(), reinterpret_cast<const unsigned char*>(first), place.size.x,
                           image.width * sizeof(Rgba), place.size.y, TJPF_RGBX, &bytes, &size));
  return {reinterpret_cast<const char*>(bytes), size};
}

Image decode_jpeg(std::string_view jpeg) {
  const JpegCodec codec(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  const auto* bytes = reinterpret_cast<const unsigned char*>(jpeg.data());
  expect_jpeg(codec, tj3DecompressHeader(codec.get(), bytes, jpeg.size()));
  Image image{tj3Get(codec.get(), TJPARAM_JPEGWIDTH), tj3Get(codec.get(), TJPARAM_JPEGHEIGHT)};
  image.pixels.resize(size_t{1} * image.width * image.height);
  expect_jpeg(codec,
              tj3Decompress8(codec.get(), bytes, jpeg.size(),
                             reinterpret_cast<unsigned char*>(image.pixels.data()), 0, TJPF_RGBA));
  return image;
}

}  // namespace

Patch lossless_patch(const Image& picture, const Rectangle& place) {
  return {place, true, io::encode_png(cropped(picture, place, 1))};
}

Patch lossy_patch(const Image& picture, const Rectangle& place, JpegQuality quality) {
  if (quality.shrink == 1) return {place, false, encode_jpeg(picture, place, quality.quality)};
  const Image small = cropped(picture, place, quality.shrink);
  return {place, false, encode_jpeg(small, {{0, 0}, {small.width, small.height}}, quality.quality)};
}

void paint(const Update& update, Image& canvas) {
  if (!update.patches.empty() && glm::ivec2(canvas.width, canvas.height) != update.size)
    canvas = {update.size.x, update.size.y,
              std::vector(size_t{1} * update.size.x * update.size.y, opaque)};
  for (const auto& [place, is_lossless, bytes] : update.patches) {
    const Image part = is_lossless ? io::decode_png(bytes) : decode_jpeg(bytes);
    const std::vector<int> columns =
        mapped(indices_below(place.size.x), [&](int x) { return x * part.width / place.size.x; });
    for (int y = 0; y < place.size.y; ++y) {
      const int row = y * part.height / place.size.y;
      std::ranges::transform(
          columns, &canvas.pixels[size_t{1} * (place.corner.y + y) * canvas.width + place.corner.x],
          [&](int column) { return part.at(column, row); });
    }
  }
}

}  // namespace corpuscle::app::serve
