#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/vector.hpp"

namespace corpuscle {

/// The cells of a tissue, as a file or a model gives them.
struct CellCentres {
  dvec3 box{0};  ///< A side is 0 if it is not known.
  glm::bvec3 is_periodic{false};
  dvec3 corner{0};
  double shift = 0;  ///< How far along x the image above lies, in a box that has been sheared.
  double time = 0;
  std::vector<dvec3> positions;
  std::vector<int64_t> ids;  ///< or empty
  /// Any of type, area0, perimeter0, volume0, surface0, v0, heading, elevation, pinned and
  /// cell_radius.
  std::map<std::string, std::vector<double>, std::less<>> columns;
};

}  // namespace corpuscle
