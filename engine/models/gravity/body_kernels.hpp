// All that touches every body, apart from the tree's forces. Arrays are in the back end's memory.
#pragma once

#include <memory>
#include <vector>

#include "compute/device.hpp"
#include "gravity/fixed_potential.hpp"
#include "gravity/solver.hpp"

namespace corpuscle::gravity {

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
  double thermal;
  double radiated;  ///< by isothermal gas, since its start
};

/// A body's place in a tree's units, and the acceleration that it was given.
struct SampledForce {
  vec3 position;
  vec3 acceleration;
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
  /// Without `all`, only the energies. The radii are left at 0.
  virtual BodySums sum(const BodyArrays& bodies, bool all) = 0;
  /// Orders the bodies by their distance from a centre, for mass_within().
  virtual void sort_by_radius(const BodyArrays& bodies, dvec3 centre, double total_mass) = 0;
  /// Radii are the bits of floats. Masses are in 2⁶⁰ parts of the whole, so that order is no
  /// matter.
  virtual std::vector<uint64_t> mass_within(const std::vector<uint64_t>& radii) = 0;
  virtual void write_columns(const BodyArrays& bodies, dvec3 origin,
                             const BodyColumns& columns) = 0;
  /// The tree's and the direct forces on an evenly spread sample of the bodies.
  virtual std::vector<SampledForce> sample_forces(const Tree& tree, const vec4* fields,
                                                  uint32_t samples) = 0;
  /// The accelerations that a tree's bodies give them, by a direct sum.
  virtual std::vector<dvec3> pull_directly(const Tree& tree, const GravityOptions& options,
                                           const std::vector<SampledForce>& targets) = 0;
  /// A kernel estimate over about 30 neighbours, and about the distance that holds those.
  virtual void write_densities(const Tree& tree, double total_mass, float* densities,
                               float* reaches) = 0;
  /// The boxes of the largest cells with at most `most_bodies`, in no order.
  virtual std::vector<CellBox> boxes(const Tree& tree, uint32_t most_bodies) = 0;
};

}  // namespace corpuscle::gravity
