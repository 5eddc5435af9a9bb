#pragma once

#include "base/parameter.hpp"
#include "pipeline/layer.hpp"
#include "tissue/system.hpp"

namespace corpuscle::tissue {

constexpr size_t most_cell_types = 64;

/// What cells have if neither their file nor a parameter says otherwise, in the tissue's unit
/// of length.
constexpr double usual_area0 = 1;
constexpr double usual_p0 = 3.8;
constexpr double usual_v0 = 0.1;

Parameters tissue_parameters();
/// The values of ka, temperature, tolerance and settle: as given, or else as suits a tissue whose
/// unit of length is `length`.
std::vector<Assignment> tissue_choices(const Settings& settings, double length);
/// Throws if a list or the matrix does not suit the number of types.
Params tissue_params(const Settings& settings, size_t types);

const pipeline::LayerKind& voronoi_layer_kind();

}  // namespace corpuscle::tissue
