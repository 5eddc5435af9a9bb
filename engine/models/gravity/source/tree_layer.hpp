#pragma once

#include "pipeline/layer.hpp"

namespace corpuscle::gravity {

const pipeline::LayerKind& tree_layer_kind();

}  // namespace corpuscle::gravity
