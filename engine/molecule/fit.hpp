#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "core/backend.hpp"
#include "core/frame.hpp"
#include "molecule/superposer.hpp"

namespace corpuscle {

/// Moves and turns frames, with their cells, so that some atoms lie as near as they can to where a
/// reference has them. Those atoms may be split across a periodic cell, in either.
class Fit {
 public:
  /// How the atoms of the two are paired: as they come, or by name within aligned residues.
  enum class Pairing { order, sequence };

  /// `example` is any of the frames to be fitted, and may be the reference itself. Throws if the
  /// selection cannot fix an orientation, or chooses different numbers of atoms in the two.
  Fit(Backend& backend, const std::string& selection, const Frame& example, const Frame& reference,
      Pairing pairing = Pairing::order);

  /// Any thread may call it.
  void apply(Frame& frame) const;
  /// The root-mean-square distance of those atoms from the reference's that apply() would leave.
  double deviation(const Frame& frame) const;
  size_t fitted_count() const { return fitted_count_; }

 private:
  FitSums sum(const Frame& frame, const Cell& cell) const;

  Device& device_;
  size_t atom_count_;
  size_t fitted_count_ = 0;
  dvec3 origin_;
  dvec3 centre_{0};      ///< of the reference, from that origin
  dvec3 target_sum_{0};  ///< which is 0 but for rounding
  double target_squares_ = 0;
  Buffer<FitStep> steps_;
  mutable std::mutex mutex_;
  std::unique_ptr<Superposer> superposer_;
};

}  // namespace corpuscle
