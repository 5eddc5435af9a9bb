#include "io/export/array_files.hpp"

#include "base/strings.hpp"
#include "io/formats.hpp"

namespace corpuscle::io {
namespace {

void write_npy_image(OutputFile& file, const NumberImage& image) {
  constexpr std::string_view magic("\x93NUMPY\x01\x00", 8);
  constexpr size_t alignment = 64;
  std::string header = text("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}",
                            image.size.y, image.size.x);
  while ((magic.size() + sizeof(uint16_t) + header.size() + 1) % alignment != 0) header += ' ';
  header += '\n';
  file.write(magic);
  file.write_raw(static_cast<uint16_t>(header.size()));
  file.write(header);
  file.write(
      {reinterpret_cast<const char*>(image.values.data()), image.values.size() * sizeof(float)});
}

void write_csv_image(OutputFile& file, const NumberImage& image) {
  file.write(text("# {}{}; pixel size {}\n", image.title,
                  image.unit.empty() ? "" : " in " + image.unit, image.pixel_size));
  const size_t width = image.size.x;
  for (size_t i = 0; i < image.values.size(); ++i)
    file.write(text("{}{}", image.values[i], (i + 1) % width == 0 ? '\n' : ','));
}

}  // namespace

bool names_an_array(const std::string& path) {
  return is_one_of(extension_of(path), array_extensions);
}

void write_array(OutputFile& file, const NumberImage& image) {
  extension_of(file.path()) == "npy" ? write_npy_image(file, image) : write_csv_image(file, image);
}

}  // namespace corpuscle::io
