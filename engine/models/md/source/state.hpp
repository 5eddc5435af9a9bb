// All that molecular dynamics needs to go on, and where that comes from.
#pragma once

#include "base/parameter.hpp"
#include "io/checkpoint.hpp"
#include "md/system.hpp"
#include "pipeline/simulation/simulation.hpp"

namespace corpuscle::md {

/// Sums over the samples since the measurement began.
struct MdMeans {
  double samples = 0;
  double temperature = 0;
  double potential_energy = 0;
  double pressure = 0;
  std::vector<double> rdf = std::vector<double>(rdf_bins);
};

/// What changes as a run goes on, beside the atoms.
struct MdHistory {
  int64_t step = 0;
  pipeline::RunClock clock;
  dvec3 box{0};
  Fire fire;
  MdMeans means;
  /// The values of the parameters under which `means` was summed.
  std::vector<double> measured_params;
  /// The temperature setting that the velocities were last scaled to, or that came with them.
  double temperature = 1;
};

struct MdState {
  /// What does not change, and the first box. Its positions and velocities are not used.
  Fluid fluid;
  std::vector<AtomState> atoms;
  MdHistory history;
  bool needs_velocities = false;
};

/// The state at step 0, from the input or else from the model.
MdState starting_md(const Settings& settings, const Device& device, const Warn& warn,
                    const Progress& progress);
/// Whether these are real atoms, and not a fluid in reduced units. `closest` is the least distance
/// between two.
bool seems_in_angstroms(const Fluid& fluid, double closest);
MdState resumed_md(const io::Checkpoint& saved);
io::Checkpoint md_checkpoint(const Fluid& fluid, const std::vector<AtomState>& atoms,
                             const MdHistory& history);

/// Types are text, and each molecule is a chain.
std::shared_ptr<const Topology> md_topology(const Fluid& fluid);
/// Mass, radius, epsilon and rmin_half, on the device too.
NumberColumns md_type_columns(const Fluid& fluid, const Params& params, Device& device);

}  // namespace corpuscle::md
