// Initial conditions, with G = 1 and their centre of mass at rest at the origin.
// docs/methods/gravity.md gives their figures. Each rank makes only its part, and the whole is
// the same for any number.
#pragma once

#include "data/states/bodies.hpp"

namespace corpuscle::gravity {

Bodies plummer_sphere(size_t count, uint64_t seed, Communicator& ranks = alone());
Bodies hernquist_sphere(size_t count, uint64_t seed, Communicator& ranks = alone());
Bodies cold_sphere(size_t count, uint64_t seed, Communicator& ranks = alone());
/// A disc galaxy that spins about +z. `gas_fraction` of its disc is cold gas.
Bodies disc_galaxy(size_t count, uint64_t seed, Communicator& ranks = alone(),
                   double gas_fraction = 0);

/// The orbit is that of two points, in the plane z = 0 and turning about +z.
struct Encounter {
  double mass_ratio = 1;  ///< the second's over the first's
  double pericentre = 4;
  double eccentricity = 1;
  double separation = 24;  ///< at the start, or the apocentre if that is less
  dvec3 first_tilt{0};     ///< an axis times degrees
  dvec3 second_tilt{0};
};

Bodies galaxy_merger(size_t count, uint64_t seed, const Encounter& encounter,
                     Communicator& ranks = alone(), double gas_fraction = 0);

}  // namespace corpuscle::gravity
