#pragma once

#include <span>
#include <string>

#include "data/frame.hpp"
#include "data/states/bodies.hpp"
#include "data/states/fluid.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::io {

/// Writes a table with one row of headings, and a row for each particle of each frame.
class CsvWriter {
 public:
  CsvWriter(OutputFile& file, bool numbers_frames) : file_(file), numbers_frames_(numbers_frames) {}

  /// Throws if its columns are not those of the first frame.
  void add(const Frame& frame, std::span<const uint32_t> atoms);

 private:
  OutputFile& file_;
  bool numbers_frames_;
  size_t frames_ = 0;
  std::string headings_;
};

/// Each rank gives its part, and the first rank's file gets them all.
void write_csv_bodies(OutputFile& file, const Bodies& bodies, Communicator& ranks = alone());
void write_csv_fluid(OutputFile& file, const Fluid& fluid);
/// All particles of one frame.
void write_csv_frame(OutputFile& file, const Frame& frame);

}  // namespace corpuscle::io
