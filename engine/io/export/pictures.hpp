#pragma once

#include <glm/vec2.hpp>
#include <sys/types.h>

#include "data/image.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::io {

std::string encode_png(const Image& image);
Image decode_png(std::string_view bytes);
void write_png(OutputFile& file, const Image& image);

constexpr std::string_view movie_extensions = "mp4 webm gif";

/// A movie in the format of its extension, encoded by ffmpeg from the PATH. It appears whole or not
/// at all.
class MovieFile {
 public:
  /// Throws if ffmpeg cannot be started.
  MovieFile(const std::string& path, glm::ivec2 size, double frame_rate, bool is_transparent);
  ~MovieFile();

  /// The pixels of pictures, as an Image holds them, in pieces of any size.
  void write(std::string_view pixels);
  void commit();

 private:
  /// Waits for the encoder, and throws its last words if it failed.
  void await_end();

  OutputFile file_;
  int pipe_ = -1;
  int messages_ = -1;
  pid_t encoder_ = 0;
};

}  // namespace corpuscle::io
