#pragma once

#include "gravity/blocks/block_steps.hpp"
#include "gravity/system.hpp"

namespace corpuscle::gravity {

/// A body needs a step that is shorter than the finest level's.
class StepTooShort : public Error {
 public:
  StepTooShort() : Error("a body needs a step under a ten-millionth of dt") {}
};

/// Bodies under any of gravity, a periodic box and the forces of gas, with block time steps or with
/// one for all. With several ranks, each holds and moves all the bodies, and they share out the
/// forces. So they call every function together, and get the results of a single rank.
class BlockSystem final : public GravitySystem {
 public:
  explicit BlockSystem(Backend& backend);

  void load(const Bodies& bodies) override;
  void store(Bodies& bodies, bool with_fields) override;
  void set_params(const Params& params) override;

  void remember() override;
  void restore() override;
  /// Throws Runaway or StepTooShort.
  void step(double dt, Progress& progress) override;
  void find_forces(Progress& progress) override;

  BodySums sums(bool all) override;
  /// It is empty in a periodic box or without gravity, where there is no direct sum to compare.
  std::vector<double> force_errors(uint32_t samples) override;
  Frame frame() override;

 private:
  /// What a BlockSystem adds to the state.
  struct GasState {
    explicit GasState(Device& device) : numbers(device), rates(device) {}

    Buffer<double> numbers;  ///< Each of the gas's fields in turn.
    Buffer<GasRates> rates;
    bool has_rates = false;
  };

  bool has_gas() const { return members_.size() > 0; }
  BlockArrays block_arrays(double dt = 0);
  PointMasses point_masses() const;
  /// `is_active` is by body, or null if all bodies are active.
  void find_gravity(const uint8_t* is_active, Progress& progress);
  void find_gas(const uint8_t* is_active, Progress& progress);
  /// Gives the tick at which the earliest step ends.
  uint32_t open_steps(const BlockArrays& arrays, uint32_t now, Progress& progress);

  DeviceExchange exchange_;
  Replicas replicas_;
  std::unique_ptr<ActiveGravity> gravity_;
  std::unique_ptr<Hydro> hydro_;
  std::unique_ptr<Solver> gas_solver_;
  std::unique_ptr<BlockSteps> steps_;

  PeriodicBox box_;
  bool has_params_ = false;
  bool has_fields_ = false;
  bool knows_neighbours_ = false;
  Buffer<uint32_t> members_{device_};
  GasState gas_{device_};
  GasState remembered_gas_{device_};
  Buffer<GasPrediction> predictions_{device_};
  Buffer<BodyStep> body_steps_{device_};
  /// Each body's last step, or empty until a block step is taken.
  Buffer<LastStep> last_steps_{device_};
  Buffer<LastStep> remembered_last_steps_{device_};
  Buffer<uint32_t> levels_{device_};
  Buffer<uint8_t> is_active_{device_};
};

}  // namespace corpuscle::gravity
