// Numbers that a layer gives for any frame: a measure, a surface's area or volume, or a count of
// bonds.
#pragma once

#include <array>

#include "io/stream/output_file.hpp"
#include "pipeline/layer_run.hpp"

namespace corpuscle {

constexpr std::array<const char*, 4> measured_selections{"first", "second", "third", "fourth"};
/// How many of those a quantity takes.
size_t selections_measured(std::string_view quantity);

/// Such as "distance" or "area". It is empty if a layer with these settings gives none.
std::string quantity_name(const Settings& layer);
bool has_plot(const Settings& layer);
std::string quantity_title(const Settings& layer);
/// Whether two settings of one layer give the same numbers.
bool measure_alike(const Settings& a, const Settings& b);

/// A measurement's values, in the order of their frames.
struct TimeSeries {
  std::string name;
  std::string unit;
  std::vector<double> frames;
  std::vector<double> times;  ///< no number where a frame has none
  std::vector<double> values;

  void add(const Frame& frame, double value);
};

/// A row for each frame that any has, and a column for each. They are of one source.
void write_time_series(OutputFile& file, std::span<const TimeSeries> all_series);
/// Their names, with a number after each that came before.
std::vector<std::string> column_names(std::span<const TimeSeries> all_series);

/// One thread may use it at a time.
class Measurement {
 public:
  Measurement(const LayerKind& kind, Settings settings, std::shared_ptr<const ModifierChain> chain,
              Backend& backend);

  const Settings& settings() const { return settings_; }
  const std::shared_ptr<const ModifierChain>& chain() const { return chain_; }
  TimeSeries empty_series() const;
  double measure(const FramePointer& frame, Progress& progress);

 private:
  Settings settings_;
  std::shared_ptr<const ModifierChain> chain_;
  LayerRun run_;
  GeometryBuffers buffers_;
};

}  // namespace corpuscle
