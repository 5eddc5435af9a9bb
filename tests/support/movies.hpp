#pragma once

#include <cstring>

#include "support/process.hpp"

namespace corpuscle::test {

inline void need_ffmpeg() {
  if (!is_installed("ffmpeg")) SKIP("ffmpeg is needed to test movies.");
}

/// The pictures of a movie of a known size, as ffmpeg decodes them.
inline std::vector<Image> read_movie(const std::string& path, int width, int height) {
  const Scratch scratch;
  REQUIRE(Process({"ffmpeg", "-nostdin", "-i", "file:" + path, "-f", "rawvideo", "-pix_fmt", "rgba",
                   "pixels"},
                  scratch.folder())
              .wait() == 0);
  const std::string bytes = scratch.read("pixels");
  const size_t count = static_cast<size_t>(width) * height;
  REQUIRE(bytes.size() % (count * sizeof(Rgba)) == 0);
  std::vector<Image> pictures(bytes.size() / (count * sizeof(Rgba)),
                              {width, height, std::vector<Rgba>(count)});
  for (size_t i = 0; i < pictures.size(); ++i)
    std::memcpy(pictures[i].pixels.data(), &bytes[i * count * sizeof(Rgba)], count * sizeof(Rgba));
  return pictures;
}

}  // namespace corpuscle::test
