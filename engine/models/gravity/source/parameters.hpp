#pragma once

#include "data/states/bodies.hpp"
#include "gravity/system.hpp"
#include "pipeline/layer.hpp"
#include "pipeline/source.hpp"

namespace corpuscle::gravity {

Parameters gravity_parameters();
/// Those that the parameter `units` names, if it names physical ones.
std::optional<BodyUnits> named_units(const Settings& settings);

Params gravity_params(const Settings& settings, double g, double softening, bool is_direct);

struct Start {
  Bodies bodies;
  /// The half-mass radius; for a merger, of one galaxy.
  double size = 1;
};

/// From the input, or else from the model, with the G and the units that `g`, `units` or else the
/// input say. Each of the back end's ranks gets its part.
Start starting_bodies(const Settings& settings, const Backend& backend, const Warn& warn,
                      const Progress& progress);

const pipeline::LayerKind& tree_layer_kind();

}  // namespace corpuscle::gravity
