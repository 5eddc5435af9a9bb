#include "md/system.hpp"

#include <algorithm>

namespace corpuscle::md {

double Params::smallest_sigma() const {
  return std::ranges::min(pairs, {}, [](dvec2 pair) { return pair.y; }).y;
}

}  // namespace corpuscle::md
