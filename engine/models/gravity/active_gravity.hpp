#pragma once

#include "gravity/active_bodies.hpp"
#include "gravity/periodic/split.hpp"
#include "gravity/solver.hpp"

namespace corpuscle::gravity {

/// The gravity of all bodies on those that are active, in open space or in a periodic box.
class ActiveGravity {
 public:
  struct Request {
    PointMasses bodies;
    const uint8_t* is_active;  ///< by body, or null for all
    GravityOptions options;
    PeriodicBox box;  ///< which holds the bodies
    vec4* fields;     ///< Those of the active bodies are set.
  };

  virtual ~ActiveGravity() = default;
  /// Gives the tree that it had the solver build. Throws Runaway.
  virtual Tree find(const Request& request, Solver& solver, const Replicas& replicas,
                    Progress& progress) = 0;
};

}  // namespace corpuscle::gravity
