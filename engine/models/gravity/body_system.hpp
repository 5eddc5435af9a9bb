#pragma once

#include "data/frame.hpp"
#include "data/states/bodies.hpp"
#include "gravity/body_kernels.hpp"
#include "gravity/gas/hydro.hpp"

namespace corpuscle::gravity {

struct Params {
  double g = 1;
  double softening = 0;
  double theta = default_theta;
  FixedPotential fixed;
  bool checks_exchange = false;  ///< Whether to verify the trees that ranks exchange.
  // Only a BlockSystem reads these.
  bool has_self_gravity = true;
  bool has_blocks = false;
  GasParams gas;
};

/// Gravitating bodies and their integrator. Gravity is a function of the positions alone, so the
/// fields of Bodies are the whole state.
class BodySystem {
 public:
  virtual ~BodySystem() = default;

  virtual void load(const Bodies& bodies) = 0;
  /// Into bodies that are otherwise those loaded. Fields are of the bodies and the fixed
  /// potentials.
  virtual void store(Bodies& bodies, bool with_fields) = 0;
  virtual void set_params(const Params& params) = 0;

  /// Keeps the state, for restore() to go back to.
  virtual void remember() = 0;
  virtual void restore() = 0;
  /// Throws Runaway or Collision.
  virtual void step(double dt, Progress& progress) = 0;
  /// Makes the forces current, as all below do for themselves.
  virtual void find_forces(Progress& progress) = 0;

  /// Without `all`, only the energies.
  virtual BodySums sums(bool all) = 0;
  /// The relative errors of some bodies' forces, sorted.
  virtual std::vector<double> force_errors(uint32_t samples) = 0;
  /// Positions, and the columns velo, potential, density and smoothing.
  virtual Frame frame() = 0;
};

}  // namespace corpuscle::gravity
