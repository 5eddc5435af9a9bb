#pragma once

#include <array>

#include "data/frame.hpp"
#include "io/stream/output_file.hpp"
#include "pipeline/buffered_layer.hpp"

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

/// Writes CSV, with a row for each frame and a column for each series. All must be of one source.
void write_time_series(io::OutputFile& file, std::span<const TimeSeries> all_series);
/// The names of the series. A name that repeats gets a number, as in distance_2.
std::vector<std::string> column_names(std::span<const TimeSeries> all_series);

constexpr std::array<const char*, 4> measured_selections{"first", "second", "third", "fourth"};
/// How many selections a quantity of the measure layer takes.
size_t selections_measured(std::string_view quantity);

/// Whether two settings of one layer or modifier give the same numbers.
bool measure_alike(const Settings& a, const Settings& b);

/// A number that a layer or a modifier is to plot.
struct Plotted {
  uint64_t id;    ///< of the layer or modifier
  size_t source;  ///< the place of its source in the scene
  const ScalarKind* scalar;
  Settings settings;
  /// The chain whose frames a layer takes, or the one that ends in the modifier.
  std::shared_ptr<const ModifierChain> chain;
  const LayerKind* layer = nullptr;  ///< null for a modifier
};

/// Computes a Plotted number for frames of its chain. One thread may use it at a time.
class Measurement {
 public:
  Measurement(const Plotted& plotted, Backend& backend);

  const Plotted& plotted() const { return plotted_; }
  TimeSeries empty_series() const;
  double measure(const FramePointer& frame, Progress& progress);

 private:
  Plotted plotted_;
  std::optional<BufferedLayer> layer_;
};

}  // namespace corpuscle::pipeline
