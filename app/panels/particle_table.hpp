#pragma once

#include "app/panels/picks.hpp"

namespace corpuscle::app {

/// The particles of a layer, and a histogram of one of their columns.
class ParticleTable {
 public:
  /// Draws the table in what is left of the window.
  void draw(PanelContext& context, Picks& picks, const scene::LayerItem& layer);

 private:
  void count(const pipeline::LayerStatus& status);
  void draw_histogram(PanelContext& context, const pipeline::LayerStatus& status);

  std::string column_ = "x";
  /// The column, layer and version that the histogram was counted for.
  std::tuple<std::string, const pipeline::LayerStatus*, uint64_t> counted_;
  std::vector<double> bars_;
  Range range_;
  std::string summary_;
  double counting_ms_ = 0;
  Stopwatch since_counting_;
};

}  // namespace corpuscle::app
