// Smoothed particle hydrodynamics, in the grad-h form of Phantom (Price and others 2018).
// docs/methods/gas.md gives the equations.
#pragma once

#include "data/states/bodies.hpp"
#include "gravity/active_gravity.hpp"

namespace corpuscle::gravity {

struct GasParams {
  bool is_wendland = false;
  bool is_isothermal = false;
  double eta = 1.2;
  double gamma = 5.0 / 3;
  double viscosity = 1;  ///< α in a shock. β is twice that.
  double conductivity = 1;

  bool operator==(const GasParams&) const = default;
};

/// A gas particle at the present moment, which may lie within its step.
struct GasPrediction {
  vec3 velocity;
  float internal_energy;
  float elapsed;  ///< The time since its rates were found.
};

/// Arrays are by body, in the back end's memory.
struct GasArrays {
  uint32_t count = 0;
  const uint32_t* members = nullptr;  ///< The bodies that are gas.
  double* internal_energies = nullptr;
  double* smoothing_lengths = nullptr;
  double* viscosities = nullptr;
  double* radiated_energies = nullptr;
  GasRates* rates = nullptr;
  GasPrediction* predictions = nullptr;
};

class Hydro {
 public:
  struct Request {
    PointMasses bodies;
    GasArrays gas;
    const uint8_t* is_active;  ///< by body, or null for all
    GasParams params;
    PeriodicBox box;
    bool has_gravity;
  };

  virtual ~Hydro() = default;
  /// Sets the smoothing lengths, viscosities and rates of the active particles. Throws Runaway.
  virtual void find(const Request& request, Solver& solver, const Replicas& replicas,
                    Progress& progress) = 0;
  /// The time-step limiter. It raises the bodies' levels until none is more than 2 below the level
  /// of an active neighbour, or of a neighbour that was raised. The neighbours are those of the
  /// latest find().
  virtual void limit_levels(uint32_t* levels, const uint8_t* is_active, Progress& progress) = 0;
};

}  // namespace corpuscle::gravity
