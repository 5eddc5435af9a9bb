#pragma once

#include <array>

#include "pipeline/buffered_layer.hpp"
#include "pipeline/time_series.hpp"

namespace corpuscle::pipeline {

constexpr std::array<const char*, 4> measured_selections{"first", "second", "third", "fourth"};
/// How many of those a quantity of the measure layer takes.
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

/// Finds that number in frames of its chain. One thread may use it at a time.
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
