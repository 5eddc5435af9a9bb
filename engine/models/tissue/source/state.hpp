// All that a tissue needs to go on, and where that comes from.
#pragma once

#include "base/parameter.hpp"
#include "io/checkpoint.hpp"
#include "pipeline/simulation/simulation.hpp"
#include "tissue/system.hpp"

namespace corpuscle::tissue {

/// What changes as a run goes on, beside the cells.
struct TissueHistory {
  TissueClock clock;
  pipeline::RunClock times;
  /// When displacements and exchanges began to count.
  double measured_since = 0;

  double time() const { return times.time_at(clock.step); }
};

struct TissueState {
  std::vector<CellState> cells;
  dvec2 box{0};
  dvec2 corner{0};
  double spacing = 1;  ///< the root of the mean area when the first run began
  size_t types = 1;
  TissueHistory history;
  /// The numbers of the parameters under which that measurement runs.
  std::vector<double> measured_params;
  /// The values of area0, p0 and v0 that cells have for want of their own.
  std::vector<Assignment> usual;
  /// The unit of length that defaults are scaled to.
  double length = 1;
};

/// The root of an area, or 1 if that area is near enough to 1 for it to be in reduced units.
double tissue_length(double area);
/// From the input, or else from the model.
TissueState starting_tissue(const Settings& settings, const Device& device, const Warn& warn,
                            const Progress& progress);
TissueState resumed_tissue(const io::Checkpoint& saved, const Settings& settings);
io::Checkpoint tissue_checkpoint(const TissueState& state);

}  // namespace corpuscle::tissue
