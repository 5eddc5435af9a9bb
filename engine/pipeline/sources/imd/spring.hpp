#pragma once

#include "data/frame.hpp"
#include "data/pull.hpp"

namespace corpuscle::pipeline {

/// A pull on atoms that another program moves. Its stretch follows them from frame to frame, each
/// by its shortest periodic way.
class Spring {
 public:
  /// `frame` is the one in which the pull has its stretch. Throws if it lacks any of the atoms.
  Spring(Pull pull, const Frame& frame);

  const std::vector<uint32_t>& atoms() const { return pull_.atoms; }
  /// The force on each of the atoms in a later frame, as a multiple of `unit`.
  std::vector<vec3> forces_in(const Frame& frame, double unit);

 private:
  Pull pull_;
  std::vector<double> shares_;
  std::vector<vec3> places_;
};

}  // namespace corpuscle::pipeline
