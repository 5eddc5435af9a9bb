// Tissues to start from.
#pragma once

#include "data/states/monolayer.hpp"

namespace corpuscle::tissue {

struct MonolayerPlan {
  enum class Points { random, hexagonal, square };
  enum class Types { mixed, bands, disc };

  Points points = Points::random;
  Types pattern = Types::mixed;
  size_t cells = 0;  ///< a lattice takes about as many as fill its rows
  dvec2 box{0};      ///< a side of 0 is chosen for a mean area of 1
  size_t types = 1;
  double share = 0;  ///< of the cells that are not of type 0
  uint64_t seed = 1;
};

Monolayer make_monolayer(const MonolayerPlan& plan);

}  // namespace corpuscle::tissue
