#pragma once

#include "pipeline/layer.hpp"

namespace corpuscle::tissue {

const pipeline::LayerKind& voronoi_layer_kind();

}  // namespace corpuscle::tissue
