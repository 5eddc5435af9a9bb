// A run of gravity as the arrays of a checkpoint. All ranks call these functions together.
#pragma once

#include "gravity/source/observables.hpp"
#include "gravity/source/start.hpp"
#include "io/checkpoint.hpp"

namespace corpuscle::gravity {

struct SavedRun {
  Start start;  ///< This rank's bodies, as they were when they were saved.
  Clock clock;
  std::vector<double> energy_terms;  ///< The parameters under which `first_energy` was measured.
};

/// The arrays that have an entry for each body, of which each rank holds a part.
const io::DividedArrays& divided_arrays();

io::Checkpoint checkpoint_of(const SavedRun& run, Communicator& ranks);
/// Throws, naming the file, if an array is missing or a value is unusable.
SavedRun read_saved_run(const io::Checkpoint& saved, const Settings& settings, Communicator& ranks);

}  // namespace corpuscle::gravity
