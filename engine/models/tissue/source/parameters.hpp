#pragma once

#include "base/parameter.hpp"
#include "pipeline/layer.hpp"
#include "tissue/source/state.hpp"

namespace corpuscle::tissue {

constexpr size_t most_cell_types = 64;

/// What cells have if neither their file nor a parameter says otherwise, in the tissue's unit
/// of length.
constexpr double usual_area0 = 1;
constexpr double usual_p0 = 3.8;
constexpr double usual_s0 = 5.4;
constexpr double usual_v0 = 0.1;

Parameters tissue_parameters();
Parameters vertex_parameters();
bool is_vertex_model(const Settings& settings);

/// The values of the parameters that may be automatic: as given, or else as suits this tissue.
std::vector<Assignment> tissue_choices(const Settings& settings, const TissueState& state);
/// The settings must hold those choices. Throws if they disagree with each other, or if a list or
/// the matrix does not suit the number of types.
Params tissue_params(const Settings& settings, size_t types);

const pipeline::LayerKind& voronoi_layer_kind();

}  // namespace corpuscle::tissue
