// The bodies with which a run starts.
#pragma once

#include "base/error.hpp"
#include "base/parameter.hpp"
#include "compute/backend.hpp"
#include "data/states/bodies.hpp"

namespace corpuscle::gravity {

struct Start {
  Bodies bodies;
  /// The half-mass radius; for a merger, of one galaxy.
  double size = 1;
};

/// From the input, or else from the model, with the G and the units that `g`, `units` or else the
/// input say. Each of the back end's ranks gets its part.
Start starting_bodies(const Settings& settings, const Backend& backend, const Warn& warn,
                      const Progress& progress);

}  // namespace corpuscle::gravity
