#pragma once

#include <complex>
#include <span>
#include <vector>

#include "base/vector.hpp"

namespace corpuscle::app {

/// Periodic gravity by Ewald's sum, in double and with G = 1, as an independent answer. Only a
/// body's nearest image is softened.
class EwaldSum {
 public:
  /// The bodies must outlive it.
  EwaldSum(std::span<const dvec3> positions, std::span<const double> masses, dvec3 sides,
           double softening);

  /// The acceleration of one of them, and its potential.
  glm::dvec4 field_on(size_t body) const;

 private:
  struct Wave {
    dvec3 number;
    double weight;  ///< with that of the opposite wave
    std::complex<double> mass;
  };

  std::span<const dvec3> positions_;
  std::span<const double> masses_;
  dvec3 sides_;
  double softening_;
  double alpha_;  ///< The screened part is negligible beyond half of the shortest side.
  std::vector<Wave> waves_;
};

}  // namespace corpuscle::app
