// Spheres in equilibrium, with G = 1.
#pragma once

#include <functional>
#include <vector>

#include "compute/random.hpp"

namespace corpuscle::gravity {

using Profile = std::function<double(double radius)>;

/// The mass within each radius, for a density of any scale.
class MassProfile {
 public:
  MassProfile(const Profile& density, double mass);

  double within(double radius) const;
  double radius_holding(double share) const;

 private:
  std::vector<double> masses_;
};

/// Isotropic speeds from the distribution function of a density, by Eddington's formula.
class SpeedProfile {
 public:
  /// `mass_within` is of all that attracts.
  SpeedProfile(const Profile& density, const Profile& mass_within);

  double draw(double radius, Random& random) const;

 private:
  std::vector<double> depths_;
  std::vector<std::vector<double>> chances_;  ///< at each radius, of each speed or a lower one
};

}  // namespace corpuscle::gravity
