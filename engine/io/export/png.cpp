#include <png.h>

#include <memory>

#include "base/error.hpp"
#include "io/export/pictures.hpp"

namespace corpuscle::io {

void write_png(OutputFile& file, const Image& image) {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(image.width),
                .height = static_cast<png_uint_32>(image.height),
                .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  const auto bytes = std::make_unique_for_overwrite<char[]>(size);
  if (png_image_write_to_memory(&png, bytes.get(), &size, 0, image.pixels.data(), 0, nullptr) ==
      0) {
    fail("{}: cannot be written as PNG: {}.", file.path(), png.message);
  }
  file.write({bytes.get(), size});
}

}  // namespace corpuscle::io
