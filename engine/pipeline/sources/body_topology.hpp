#pragma once

#include "data/states/bodies.hpp"
#include "data/topology.hpp"
#include "pipeline/source.hpp"

namespace corpuscle::pipeline {

/// For a system of that half-mass radius, in units that have no name.
Units body_units(double half_mass_radius);
/// With the columns component, mass and radius.
/// `coordinates` give the bonds of any atoms among them.
std::shared_ptr<const Topology> body_topology(const Bodies& bodies, double half_mass_radius,
                                              const Frame* coordinates = nullptr);

}  // namespace corpuscle::pipeline
