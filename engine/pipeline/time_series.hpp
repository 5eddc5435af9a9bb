#pragma once

#include "data/frame.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::pipeline {

/// A measurement's values, in the order of their frames.
struct TimeSeries {
  std::string name;
  std::string unit;
  std::vector<double> frames;
  std::vector<double> times;  ///< NaN where a frame has no time
  std::vector<double> values;

  void add(const Frame& frame, double value);
};

/// A row for each frame that any has, and a column for each. They are of one source.
void write_time_series(io::OutputFile& file, std::span<const TimeSeries> all_series);
/// Their names, with a number after each that came before.
std::vector<std::string> column_names(std::span<const TimeSeries> all_series);

}  // namespace corpuscle::pipeline
