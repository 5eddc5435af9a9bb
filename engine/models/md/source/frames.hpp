// How the atoms of molecular dynamics look to layers.
#pragma once

#include "md/system.hpp"

namespace corpuscle::md {

/// Types are text, and each molecule is a chain.
std::shared_ptr<const Topology> md_topology(const Fluid& fluid);
/// Mass, radius, epsilon and rmin_half, on the device too.
NumberColumns md_type_columns(const Fluid& fluid, const Params& params, Device& device);

}  // namespace corpuscle::md
