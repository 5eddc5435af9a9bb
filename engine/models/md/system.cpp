#include "md/system.hpp"

#include <algorithm>

namespace corpuscle {

double MdParams::smallest_sigma() const {
  return std::ranges::min(pairs, {}, [](dvec2 pair) { return pair.y; }).y;
}

}  // namespace corpuscle
