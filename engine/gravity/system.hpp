#pragma once

#include <optional>

#include "core/backend.hpp"
#include "core/bodies.hpp"
#include "core/frame.hpp"
#include "gravity/body_kernels.hpp"

namespace corpuscle {

struct GravityLaws {
  double g = 1;
  double softening = 0;
  double theta = 0.5;
  FixedPotential fixed;
};

/// Bodies on a back end, in double and in the order of their input, moved by kick-drift-kick
/// leapfrog. Forces are a function of the positions alone, so those and the velocities are the
/// whole state.
class GravitySystem {
 public:
  explicit GravitySystem(Backend& backend);

  void load(const Bodies& bodies);
  /// Into bodies that are otherwise those loaded. Fields are of the bodies and the fixed
  /// potentials.
  void store(Bodies& bodies, bool with_fields);
  void set_laws(const GravityLaws& laws);
  const GravityLaws& laws() const { return laws_; }

  /// Keeps the state, for restore() to go back to.
  void remember();
  void restore();
  /// Throws Runaway.
  void step(double dt, Progress& progress);
  /// Makes the forces current, as all below do for themselves.
  void find_forces(Progress& progress);

  /// Without `all`, only the energies.
  BodySums sums(bool all);
  /// Sorted.
  std::vector<double> force_errors(uint32_t samples);
  /// Positions, and the columns velo, potential, density and smoothing.
  Frame frame();

 private:
  BodyArrays arrays();
  GravityOptions options() const { return {laws_.softening, laws_.theta, laws_.g * total_mass_}; }

  Device& device_;
  std::unique_ptr<GravitySolver> solver_;
  std::unique_ptr<BodyKernels> kernels_;
  GravityLaws laws_;
  double total_mass_ = 0;
  std::optional<Tree> tree_;      ///< only while the forces are current
  Buffer<dvec3> state_{device_};  ///< the positions, then the velocities
  Buffer<dvec3> remembered_{device_};
  Buffer<double> masses_{device_};
  Buffer<float> shares_{device_};
  Buffer<vec4> fields_{device_};
};

}  // namespace corpuscle
