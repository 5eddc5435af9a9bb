// Fluids to start from.
#pragma once

#include <string_view>

#include "data/states/fluid.hpp"

namespace corpuscle::md {

struct FluidPlan {
  std::string_view model;  ///< fcc, droplet, slab, liquid, mixture or chains
  size_t atoms = 0;
  double density = 0;  ///< of the whole box, or 0 for the model's usual one
  size_t chain_length = 0;
  uint64_t seed = 1;
};

Fluid make_fluid(const FluidPlan& plan);
/// Maxwell-Boltzmann velocities, with no total momentum, and scaled to the temperature exactly.
std::vector<dvec3> thermal_velocities(const std::vector<double>& masses, double temperature,
                                      uint64_t seed);

}  // namespace corpuscle::md
