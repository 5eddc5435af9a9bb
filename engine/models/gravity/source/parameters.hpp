#pragma once

#include "data/states/bodies.hpp"
#include "gravity/source/defaults.hpp"
#include "gravity/system.hpp"
#include "pipeline/layer.hpp"
#include "pipeline/source.hpp"

namespace corpuscle::gravity {

Parameters gravity_parameters();
/// The physical units that the parameter `units` names, if it names any.
std::optional<BodyUnits> named_units(const Settings& settings);

/// As `self_gravity` and `equation_of_state` say, or with auto as suits the model.
bool has_self_gravity(const Settings& settings);
bool is_isothermal(const Settings& settings);
Params gravity_params(const Settings& settings, double g, double softening,
                      const GravityScheme& scheme);

/// Gives the bodies the G and the units that `g`, `units` or else their file say.
void settle_units(const Settings& settings, Bodies& bodies, const Warn& warn);

const pipeline::LayerKind& tree_layer_kind();

}  // namespace corpuscle::gravity
