// Pair-specific Lennard-Jones parameters (NBFIX) between the probe's atoms and the system's, which
// override the mixing rule.
#pragma once

#include "ils/sampler.hpp"
#include "molecule/forcefield/lennard_jones.hpp"

namespace corpuscle::pipeline {

/// Gives a probe whose atoms have no types those of the force field's residue with the same atoms,
/// preferring the residue of its `name`. A lone atom's type is otherwise its symbol.
void type_probe(ils::Probe& probe, const std::string& name, const molecule::ForceField& field);
/// Likewise, from a molecule of the same gas among the atoms.
void type_probe(ils::Probe& probe, std::span<const uint32_t> molecule, const Topology& topology,
                const molecule::AtomValues& values);

/// The atoms' values as a sampler takes them for one probe.
class FixedPairs {
 public:
  /// Throws if there are more fixed types than a sampler can tell apart.
  FixedPairs(const ils::Probe& probe, const molecule::AtomValues& values,
             const molecule::ForceField& field);
  /// For a probe of one atom, whose pair with each atom has this epsilon and Rmin.
  FixedPairs(const ils::ProbeAtom& site, std::span<const float> epsilons,
             std::span<const float> rmins);

  ils::IlsValues on(Device& device) const;
  /// Names the pairs that apply. It is empty if none does.
  const std::string& note() const { return note_; }

 private:
  Array<float> epsilons_;
  Array<float> half_rmins_;
  Array<uint8_t> rows_;
  Array<vec2> table_;
  std::string note_;
};

}  // namespace corpuscle::pipeline
