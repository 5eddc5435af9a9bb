// The reduced units of Lennard-Jones atoms, and the layers' defaults that suit them.
#pragma once

#include "pipeline/source.hpp"

namespace corpuscle::pipeline {

/// `sigma` is the smallest.
Units fluid_units(double sigma, bool has_types);
/// Those of a frame that molecular dynamics saved, and nothing for any other.
std::optional<Units> saved_fluid_units(const Frame& frame);
/// For particles that have types but no elements, in whatever unit their radii are.
Units particle_units(const Frame& frame);

}  // namespace corpuscle::pipeline
