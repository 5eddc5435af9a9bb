#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/vector.hpp"

namespace corpuscle {

/// The cells of a tissue, as a file or a model gives them.
struct Monolayer {
  dvec2 box{0};  ///< 0 if it is not known
  dvec2 corner{0};
  double time = 0;
  std::vector<dvec2> positions;
  std::vector<int64_t> ids;  ///< or empty
  /// Any of type, area0, perimeter0, v0, heading and pinned.
  std::map<std::string, std::vector<double>, std::less<>> columns;
};

}  // namespace corpuscle
