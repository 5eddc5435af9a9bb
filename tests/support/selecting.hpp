#pragma once

#include "molecule/selection.hpp"

namespace corpuscle::test {

inline std::vector<uint32_t> select(const Frame& frame, std::string_view expression) {
  return molecule::Selection(expression, frame).evaluate(frame);
}

}  // namespace corpuscle::test
