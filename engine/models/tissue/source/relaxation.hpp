// Structural relaxation: the self-intermediate scattering function, the overlap and χ4, averaged
// over time origins that are a window apart.
#pragma once

#include "base/parameter.hpp"
#include "pipeline/simulation/simulation.hpp"
#include "tissue/system.hpp"

namespace corpuscle::tissue {

struct RelaxationRecord {
  /// The settings of the measurement, which starts again if they change.
  struct Plan {
    double window = 0;  ///< in steps, or 0 for none
    double dt = 0;
    double wave_number = 0;
    double distance = 0;

    Plan() = default;
    Plan(const Settings& settings, double spacing);
    bool operator==(const Plan&) const = default;
  };
  /// Sums over the origins.
  struct Lag {
    double origins = 0;
    double scattering = 0;
    double overlap = 0;
    double squared_overlap = 0;
    double cells = 0;
  };

  Plan plan;
  int64_t origin = 0;  ///< the step of the latest time origin
  std::vector<Lag> lags;

  /// The first step after `step` at which a sample is due.
  int64_t next_step(int64_t step) const;
  /// Does nothing unless a sample is due at `step`.
  void sample(System& system, int64_t step);

  pipeline::Curve curve() const;
  void write_csv(io::OutputFile& file) const;
};

}  // namespace corpuscle::tissue
