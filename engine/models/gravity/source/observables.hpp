// What a run of gravity reports.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "gravity/body_system.hpp"
#include "gravity/source/defaults.hpp"
#include "pipeline/simulation/simulation.hpp"

namespace corpuscle::gravity {

inline double kinetic(const BodySums& sums) {
  return sums.twice_kinetic / 2;
}
inline double potential(const BodySums& sums) {
  return sums.twice_own_potential / 2 + sums.fixed_potential;
}

/// The conserved energy, which includes what isothermal gas has radiated.
inline double kept_energy(const BodySums& sums) {
  return kinetic(sums) + potential(sums) + sums.thermal + sums.radiated;
}

/// What changes as a run goes on, beside the bodies.
struct Clock {
  double step = 0;
  double time = 0;
  /// The energy when the parameters last changed, and the sum of its parts' sizes. NaN until known.
  double first_energy = NAN;
  double energy_scale = 0;
  double peak_energy_error = 0;  ///< the largest |energy_error| after any step since then

  /// The error is relative to the first energy, or to the energy's parts where those nearly cancel,
  /// as on a parabola. A periodic box may start with almost no energy of any kind, so there the
  /// present parts count.
  double energy_error(const BodySums& sums, bool is_periodic) const {
    const double present = is_periodic ? kinetic(sums) + std::abs(potential(sums)) : 0;
    const double scale = std::max({std::abs(first_energy), 0.01 * energy_scale, present});
    return scale > 0 ? (kept_energy(sums) - first_energy) / scale : 0;
  }
};

pipeline::Observables observables_of(const BodySums& sums, const Clock& clock, const Params& params,
                                     const std::optional<BodyUnits>& units,
                                     const MassCensus& census);

}  // namespace corpuscle::gravity
