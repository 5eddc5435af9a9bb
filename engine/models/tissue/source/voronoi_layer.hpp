#pragma once

#include "pipeline/layer.hpp"

namespace corpuscle {

const LayerKind& voronoi_layer_kind();

}  // namespace corpuscle
