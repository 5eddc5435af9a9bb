#pragma once

#include "molecule/selection.hpp"
#include "molecule/selection/scanner.hpp"

namespace corpuscle::molecule::selection {

/// Parses a comparison of sums, such as `sqr(x - 5) + sqr(y) < 25`, or a chain such as `0 < z <=
/// 9`.
Condition parse_comparison(Scanner& scanner);

}  // namespace corpuscle::molecule::selection
