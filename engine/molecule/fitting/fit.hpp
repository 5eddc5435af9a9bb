#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "compute/backend.hpp"
#include "data/frame.hpp"
#include "molecule/fitting/superposer.hpp"
#include "molecule/periodic/periodic_molecules.hpp"

namespace corpuscle::molecule {

/// How atoms are paired with a reference's: as they come, or by name within aligned residues.
enum class Pairing { order, sequence };

/// The atoms that a selection chooses in a frame and in a reference, each beside its partner.
struct PairedAtoms {
  std::vector<uint32_t> own;
  std::vector<uint32_t> reference;

  /// Throws if it chooses different numbers of atoms in the two.
  static PairedAtoms of(const std::string& selection, const Frame& frame, const Frame& reference,
                        Pairing pairing);
};

/// Moves and turns frames, with their cells, so that some atoms lie as near as they can to where a
/// reference has them. Those atoms may be split across a periodic cell, in either.
class Fit {
 public:
  /// `example` is any of the frames to be fitted, and may be the reference itself. Throws if the
  /// selection cannot fix an orientation, or chooses different numbers of atoms in the two.
  Fit(Backend& backend, const std::string& selection, const Frame& example, const Frame& reference,
      Pairing pairing = Pairing::order);

  /// Any thread may call it.
  void apply(Frame& frame) const;
  /// The root-mean-square distance of those atoms from the reference's that apply() would leave.
  double deviation(const Frame& frame) const;
  size_t fitted_count() const { return atoms_.own.size(); }
  const PairedAtoms& atoms() const { return atoms_; }
  Pairing pairing() const { return pairing_; }
  /// Where the centroid of those atoms lies in the world, in every fitted frame.
  dvec3 centre() const { return origin_ + centre_; }

 private:
  FitSums sum(const Frame& frame, const Cell& cell) const;

  Device& device_;
  size_t atom_count_;
  PairedAtoms atoms_;
  Pairing pairing_;
  dvec3 origin_;
  dvec3 centre_{0};      ///< of the reference, from that origin
  dvec3 target_sum_{0};  ///< which is 0 but for rounding
  double target_squares_ = 0;
  Buffer<FitStep> steps_;
  mutable std::mutex mutex_;
  std::unique_ptr<Superposer> superposer_;
};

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
