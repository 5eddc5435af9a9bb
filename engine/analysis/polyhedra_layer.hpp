#pragma once

#include "pipeline/layer.hpp"

namespace corpuscle::analysis {

const pipeline::LayerKind& polyhedra_layer_kind();

}  // namespace corpuscle::analysis
