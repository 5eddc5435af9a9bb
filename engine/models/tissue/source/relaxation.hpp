// How cells leave their places, averaged over origins of time that are a window apart.
#pragma once

#include "base/parameter.hpp"
#include "pipeline/simulation/simulation.hpp"
#include "tissue/system.hpp"

namespace corpuscle::tissue {

struct RelaxationRecord {
  /// What it was measured with.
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
  int64_t origin = 0;  ///< the step of the latest
  std::vector<Lag> lags;

  /// The first after `step` at which it takes a sample.
  int64_t next_step(int64_t step) const;
  /// Does nothing unless one is due.
  void sample(System& system, int64_t step);

  pipeline::Curve curve() const;
  void write_csv(io::OutputFile& file) const;
};

}  // namespace corpuscle::tissue
