// All that a tissue needs to go on, and where that comes from.
#pragma once

#include "base/parameter.hpp"
#include "io/checkpoint.hpp"
#include "pipeline/simulation/simulation.hpp"
#include "tissue/source/relaxation.hpp"

namespace corpuscle::tissue {

/// What changes as a run goes on, beside the cells.
struct TissueHistory {
  TissueClock clock;
  pipeline::RunClock times;
  /// When displacements and exchanges began to count.
  double measured_since = 0;
  /// The sum of the samples of the shear stress since then, and their count.
  dvec2 stress_samples{0};
  RelaxationRecord relaxation;

  double time() const { return times.time_at(clock.step); }
};

struct TissueState {
  Tissue tissue;
  dvec3 corner{0};
  double spacing = 1;  ///< the width of a cell of mean size when the first run began
  size_t types = 1;
  TissueHistory history;
  /// The values of the parameters under which `history` is measured.
  std::vector<double> measured_params;
  /// The values of the targets and of v0 that cells have for want of their own.
  std::vector<Assignment> usual;
  /// The unit of length that defaults are scaled to.
  double length = 1;
  /// What `edges` and `cell_radius` are, unless they are given.
  bool has_free_edges = false;
  double cell_radius = 0;
  std::vector<Exchange> exchanges;  ///< the neighbour exchanges recorded so far
};

/// The width of a cell of this area or volume, or 1 if that is near enough to 1 for it to be in
/// reduced units.
double tissue_length(double size, bool is_flat);
/// The state at step 0, from the input or else from the model. Settings that have `t1_length` are
/// the vertex model's.
TissueState starting_tissue(const Settings& settings, Backend& backend, const Warn& warn,
                            const Progress& progress);
TissueState resumed_tissue(const io::Checkpoint& saved, const Settings& settings);
io::Checkpoint tissue_checkpoint(const TissueState& state);

}  // namespace corpuscle::tissue
