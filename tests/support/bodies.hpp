// Systems that are hard for a tree, and their fields by a direct sum in double.
#pragma once

#include <string>

#include "gravity/body_system.hpp"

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

/// At rest and evenly at random in a periodic box. Their masses differ, and sum to about 1.
Bodies bodies_in_box(size_t count, dvec3 corner, dvec3 sides);

/// The bodies with their fields, after so many steps of a BlockSystem.
Bodies after_block_steps(Backend& backend, Bodies bodies, const gravity::Params& params,
                         int steps = 0, double dt = 0);

}  // namespace corpuscle::test
