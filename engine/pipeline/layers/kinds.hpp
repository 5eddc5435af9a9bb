#pragma once

#include "pipeline/layer.hpp"

namespace corpuscle::pipeline {

const LayerKind& arrows_layer_kind();
const LayerKind& ball_and_stick_layer_kind();
const LayerKind& bonds_layer_kind();
const LayerKind& cartoon_layer_kind();
const LayerKind& cell_layer_kind();
const LayerKind& glow_layer_kind();
const LayerKind& hydrogen_bonds_layer_kind();
const LayerKind& ils_layer_kind();
const LayerKind& labels_layer_kind();
const LayerKind& map_layer_kind();
const LayerKind& measure_layer_kind();
const LayerKind& projection_layer_kind();
const LayerKind& spheres_layer_kind();
const LayerKind& surface_layer_kind();
const LayerKind& trails_layer_kind();
const LayerKind& tube_layer_kind();

/// The settings with which a map layer shows something of this map.
std::vector<Assignment> suitable_levels(const Grid& map);

}  // namespace corpuscle::pipeline
