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
  bool checks_exchange = false;  ///< of trees between ranks
};

/// Bodies on a back end, in double and in the order of their input, moved by kick-drift-kick
/// leapfrog. Forces are a function of the positions alone, so those and the velocities are the
/// whole state.
class GravitySystem {
 public:
  explicit GravitySystem(Backend& backend) : GravitySystem(backend, alone()) {}
  virtual ~GravitySystem() = default;

  virtual void load(const Bodies& bodies);
  /// Into bodies that are otherwise those loaded. Fields are of the bodies and the fixed
  /// potentials.
  virtual void store(Bodies& bodies, bool with_fields);
  void set_laws(const GravityLaws& laws);
  const GravityLaws& laws() const { return laws_; }

  /// Keeps the state, for restore() to go back to.
  virtual void remember();
  virtual void restore();
  /// Throws Runaway.
  void step(double dt, Progress& progress);
  /// Makes the forces current, as all below do for themselves.
  virtual void find_forces(Progress& progress);

  /// Without `all`, only the energies.
  BodySums sums(bool all);
  /// Sorted.
  std::vector<double> force_errors(uint32_t samples);
  /// Positions, and the columns velo, potential, density and smoothing.
  Frame frame();

 protected:
  GravitySystem(Backend& backend, Ranks& ranks);

  virtual void after_move() { tree_.reset(); }
  BodyArrays arrays();
  void add_fixed_fields(Bodies& bodies) const;
  GravityOptions options() const { return {laws_.softening, laws_.theta, laws_.g * total_mass_}; }

  Device& device_;
  Ranks& ranks_;
  std::unique_ptr<GravitySolver> solver_;
  std::unique_ptr<BodyKernels> kernels_;
  double total_mass_ = 0;
  std::optional<Tree> tree_;      ///< only while the forces are current
  Buffer<dvec3> state_{device_};  ///< the positions, then the velocities
  Buffer<double> masses_{device_};
  Buffer<float> shares_{device_};
  Buffer<vec4> fields_{device_};

 private:
  dvec3 lagrangian_radii(const BodyArrays& bodies, dvec3 centre);

  GravityLaws laws_;
  Buffer<dvec3> remembered_{device_};
};

}  // namespace corpuscle
