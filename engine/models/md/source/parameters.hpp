#pragma once

#include "base/parameter.hpp"
#include "md/system.hpp"

namespace corpuscle::md {

Parameters md_parameters();
/// The largest sigma, or 1 if that is near enough to 1 for the fluid to be in reduced units.
double md_length(const Settings& settings, const Fluid& fluid);
double usual_cutoff(const Settings& settings, const Fluid& fluid);
/// What the fluid itself says, or else what is usual, for each parameter that is left to it.
std::vector<Assignment> md_choices(const Settings& settings, const Fluid& fluid);
/// The parameters of a run in the fluid's box, scaled to the density. The settings must already
/// hold the values of md_choices(). Throws if the cutoff or sigma does not suit the box.
Params md_params(const Settings& settings, const Fluid& fluid);

}  // namespace corpuscle::md
