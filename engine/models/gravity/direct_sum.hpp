// The direct sum in double on the host, with what Hermite's scheme needs beside the force.
#pragma once

#include <span>
#include <vector>

#include "gravity/body_system.hpp"

namespace corpuscle::gravity {

struct DirectPull {
  dvec3 acceleration{0};
  dvec3 jerk{0};  ///< the rate of change of the acceleration
  double potential = 0;
  /// One over the square of the shortest time in which any of its terms changes: that of a free
  /// fall, or of a passage.
  double rate_squared = 0;
};

/// The bodies that have mass. Each quantity has an array of its own, so that sums are vectorised.
class DirectSum {
 public:
  void resize(size_t count);
  /// `strength` is G times its mass.
  void set(size_t source, dvec3 position, dvec3 velocity, double strength);
  /// On a body that is the source `own_source`, or none if that is past the last. Without
  /// softening, a source at the body's very position does not count.
  DirectPull on(size_t own_source, dvec3 position, dvec3 velocity, double softening) const;

 private:
  std::array<std::vector<double>, 3> positions_;
  std::array<std::vector<double>, 3> velocities_;
  std::vector<double> strengths_;
};

DirectPull fixed_pull(const FixedPotential& fixed, dvec3 position, dvec3 velocity);

}  // namespace corpuscle::gravity
