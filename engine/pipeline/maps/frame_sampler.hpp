#pragma once

#include <optional>

#include "molecule/forcefield/lennard_jones.hpp"
#include "pipeline/maps/fixed_pairs.hpp"
#include "pipeline/maps/ils_plan.hpp"
#include "pipeline/particle_chooser.hpp"

namespace corpuscle::pipeline {

/// Makes the ILS map of one frame after another: it chooses the atoms, finds their values, and
/// samples. One thread may use it at a time.
class FrameSampler {
 public:
  explicit FrameSampler(Backend& backend)
      : device_(backend.device()), sampler_(backend.make<ils::Sampler>()) {}

  /// Fills `energies`, which are not yet capped.
  void sample(const IlsPlan& plan, const FramePointer& frame, Buffer<float>& energies,
              Progress& progress);
  /// Where the values of the latest frame's atoms came from.
  const molecule::AtomValues::Account& account() const { return account_; }

 private:
  /// Finds the atoms' values, and the molecules that are the gas itself.
  void take_atoms(const IlsPlan& plan, const Frame& frame);
  void leave_out_gas(const IlsPlan& plan, const Particles& particles);

  Device& device_;
  std::unique_ptr<ils::Sampler> sampler_;
  ParticleChooser chooser_;
  std::shared_ptr<const molecule::ForceField> force_field_;
  ils::Probe probe_;  ///< The plan's probe.
  std::optional<molecule::AtomValues> values_;
  std::optional<FixedPairs> pairs_;
  std::array<Array<float>, 2> self_pairs_;  ///< The columns self_epsilon and self_rmin, if used.
  std::vector<uint32_t> gas_atoms_;         ///< sorted
  Array<uint32_t> felt_atoms_;
  molecule::AtomValues::Account account_;
  /// The version of the chosen particles that the last two are for, and whether gas was kept.
  std::optional<std::pair<uint64_t, bool>> accounted_;
};

}  // namespace corpuscle::pipeline
