// Systems that are hard for a tree, and their fields by a direct sum in double.
#pragma once

#include <string>

#include "data/states/bodies.hpp"

namespace corpuscle::test {

glm::dvec4 direct_field(const Bodies& sources, dvec3 place, double softening,
                        size_t except = SIZE_MAX);

struct Errors {
  double force_p99 = 0;
  double force_largest = 0;
  double potential_largest = 0;
};

Errors errors_of(const Bodies& bodies, const std::vector<vec4>& fields, double softening);

Bodies awkward(const std::string& kind);

}  // namespace corpuscle::test
