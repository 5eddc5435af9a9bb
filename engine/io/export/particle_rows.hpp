// A frame's values as text, for the formats that hold every column and digit.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "data/frame.hpp"

namespace corpuscle::io {

struct WrittenColumn {
  std::string name;
  char type;  ///< as in extended XYZ: R for reals, I for integers and S for text
  size_t width;
  /// One of a particle's values. It reads the frame, which must outlive it.
  std::function<std::string(uint32_t particle, size_t component)> value;
};

/// The elements and positions first, as "species" and "pos". Text that a reader would fill in is
/// left out.
std::vector<WrittenColumn> written_columns(const Frame& frame);

}  // namespace corpuscle::io
