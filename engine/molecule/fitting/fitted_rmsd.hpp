#pragma once

#include "molecule/fitting/fit.hpp"
#include "molecule/periodic/periodic_molecules.hpp"

namespace corpuscle::molecule {

/// The RMSD of any atoms in frames that have been fitted already, with no second fit. Molecules are
/// whole, and each is taken in its periodic image nearest to where the reference has it.
class FittedRmsd {
 public:
  /// `fitted` are the reference's atoms that the fit lays its frames over, whose centroid is at
  /// `centre`. Throws if there are no atoms.
  FittedRmsd(PairedAtoms atoms, const Frame& reference, std::span<const uint32_t> fitted,
             dvec3 centre);

  double of(const Frame& frame);

 private:
  std::vector<uint32_t> atoms_;
  std::vector<dvec3> targets_;
  PeriodicMolecules molecules_;
};

}  // namespace corpuscle::molecule
