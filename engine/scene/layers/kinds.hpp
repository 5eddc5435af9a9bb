#pragma once

#include "scene/layer.hpp"

namespace corpuscle {

const LayerKind& bonds_layer_kind();
const LayerKind& cell_layer_kind();
const LayerKind& spheres_layer_kind();
const LayerKind& surface_layer_kind();

}  // namespace corpuscle
