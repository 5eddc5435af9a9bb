#pragma once

#include "pipeline/layer.hpp"

namespace corpuscle {

const LayerKind& tree_layer_kind();

}  // namespace corpuscle
