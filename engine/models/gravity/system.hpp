#pragma once

#include <optional>

#include "compute/backend.hpp"
#include "gravity/body_system.hpp"

namespace corpuscle::gravity {

/// Bodies on a back end, in double and in the order of their input, with forces in float from the
/// tree. They move by kick-drift-kick leapfrog.
class GravitySystem : public BodySystem {
 public:
  explicit GravitySystem(Backend& backend) : GravitySystem(backend, alone()) {}

  void load(const Bodies& bodies) override;
  /// Takes their fields, without those of the fixed potentials, as the current forces.
  void load_with_fields(const Bodies& bodies);
  void store(Bodies& bodies, bool with_fields) override;
  void set_params(const Params& params) override;
  const Params& params() const { return params_; }

  void remember() override;
  void restore() override;
  void step(double dt, Progress& progress) override;
  void find_forces(Progress& progress) override;

  BodySums sums(bool all) override;
  std::vector<double> force_errors(uint32_t samples) override;
  Frame frame() override;

 protected:
  GravitySystem(Backend& backend, Communicator& ranks);

  virtual void after_move() { tree_.reset(); }
  BodyArrays arrays();
  void add_fixed_fields(Bodies& bodies) const;
  GravityOptions options() const {
    return {params_.softening, params_.theta, params_.g * total_mass_};
  }

  Device& device_;
  Communicator& ranks_;
  std::unique_ptr<Solver> solver_;
  std::unique_ptr<BodyKernels> kernels_;
  double total_mass_ = 0;
  std::optional<Tree> tree_;      ///< only while the forces are current
  Buffer<dvec3> state_{device_};  ///< the positions, then the velocities
  Buffer<double> masses_{device_};
  Buffer<float> shares_{device_};
  Buffer<vec4> fields_{device_};

 private:
  dvec3 lagrangian_radii(const BodyArrays& bodies, dvec3 centre);

  Params params_;
  Buffer<dvec3> remembered_{device_};
};

}  // namespace corpuscle::gravity
