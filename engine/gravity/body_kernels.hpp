// All that touches every body, apart from the tree's forces. Arrays are in the back end's memory.
#pragma once

#include <memory>
#include <vector>

#include "core/device.hpp"
#include "gravity/fixed_potential.hpp"
#include "gravity/solver.hpp"

namespace corpuscle {

/// In the order of the input.
struct BodyArrays {
  uint32_t count;
  dvec3* positions;
  dvec3* velocities;
  const double* masses;
  const vec4* fields;  ///< the bodies' own acceleration and potential
  FixedPotential fixed;
};

struct BodySums {
  double twice_kinetic;
  double twice_own_potential;
  double fixed_potential;
  double fixed_virial;  ///< of mass times position dot the fixed acceleration
  dvec3 momentum;
  dvec3 angular_momentum;  ///< about the world's origin
  dvec3 first_moment;
  dvec3 radii;  ///< about the centre of mass, that hold 10, 50 and 90% of it
};

/// A frame's columns.
struct BodyColumns {
  vec3* positions;  ///< from the tree's origin
  vec3* velocities;
  float* potentials;
};

class BodyKernels {
 public:
  virtual ~BodyKernels() = default;

  virtual void kick_and_drift(const BodyArrays& bodies, double kick_time, double drift_time) = 0;
  /// The radii are left at 0 unless `total_mass` is given.
  virtual BodySums sum(const BodyArrays& bodies, double total_mass) = 0;
  virtual void write_columns(const BodyArrays& bodies, dvec3 origin,
                             const BodyColumns& columns) = 0;
  /// The relative errors of the accelerations of some bodies, evenly spread, by a direct sum.
  virtual std::vector<double> force_errors(const Tree& tree, const GravityOptions& options,
                                           const vec4* fields, uint32_t samples) = 0;
  /// A kernel estimate over about 30 neighbours, and about the distance that holds those.
  virtual void write_densities(const Tree& tree, double total_mass, float* densities,
                               float* reaches) = 0;
  /// The boxes of the largest cells with at most `most_bodies`, in no order.
  virtual std::vector<CellBox> boxes(const Tree& tree, uint32_t most_bodies) = 0;
};

std::unique_ptr<BodyKernels> make_cpu_body_kernels(Device& device);

}  // namespace corpuscle
