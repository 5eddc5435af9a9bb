// Tissues to start from.
#pragma once

#include "data/states/cell_centres.hpp"

namespace corpuscle::tissue {

struct TissuePlan {
  enum class Points { random, hexagonal, square };
  enum class Types { mixed, bands, disc, cluster };

  Points points = Points::random;
  Types pattern = Types::mixed;
  size_t cells = 0;  ///< a lattice takes about as many as fill its rows
  dvec3 box{0};      ///< a side of 0 is chosen for a mean area or volume of 1
  size_t types = 1;
  double share = 0;  ///< of the cells that are not of type 0
  uint64_t seed = 1;
  bool is_flat = true;
};

/// In three dimensions, the hexagonal lattice is body-centred cubic, a disc is a ball, and the box
/// is centred on z = 0.
CellCentres make_cell_centres(const TissuePlan& plan);

}  // namespace corpuscle::tissue
