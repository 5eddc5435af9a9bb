#pragma once

#include <glm/vec2.hpp>

#include <string>
#include <vector>

#include "io/stream/output_file.hpp"

namespace corpuscle::io {

constexpr std::string_view array_extensions = "npy csv";

/// A picture of numbers, from the top row down.
struct NumberImage {
  glm::ivec2 size{0};
  std::vector<float> values;
  std::string title;
  std::string unit;
  double pixel_size = 0;  ///< In the source's unit of length.
};

bool names_an_array(const std::string& path);
/// As NumPy's .npy, or as .csv under one line of comment, by the file's extension.
void write_array(OutputFile& file, const NumberImage& image);

}  // namespace corpuscle::io
