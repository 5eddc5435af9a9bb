#pragma once

#include <optional>

#include "molecule/lennard_jones.hpp"
#include "scene/maps/ils_plan.hpp"
#include "scene/particle_chooser.hpp"

namespace corpuscle {

/// Makes the ILS map of one frame after another: it chooses the atoms, finds their values, and
/// samples. One thread may use it at a time.
class FrameSampler {
 public:
  explicit FrameSampler(Backend& backend)
      : device_(backend.device()), sampler_(backend.make<IlsSampler>()) {}

  /// Fills `energies`, which are not yet capped.
  void sample(const IlsPlan& plan, const FramePointer& frame, Buffer<float>& energies,
              Progress& progress);
  /// Where the values of the latest frame's atoms came from.
  const AtomValues::Account& account() const { return account_; }

 private:
  Device& device_;
  std::unique_ptr<IlsSampler> sampler_;
  ParticleChooser chooser_;
  std::shared_ptr<const ForceField> force_field_;
  std::optional<AtomValues> values_;
  AtomValues::Account account_;
  uint64_t accounted_version_ = 0;
};

}  // namespace corpuscle
