#pragma once

#include "tissue/source/state.hpp"

namespace corpuscle::tissue {

/// The xy component of the whole tissue's stress.
double shear_stress_of(const TissueSums& sums);

/// The row of the log for the step `now`.
pipeline::Observables tissue_observables(const PassedStep& now, const TissueState& start,
                                         const TissueHistory& history, const Settings& settings,
                                         const Params& params);

}  // namespace corpuscle::tissue
