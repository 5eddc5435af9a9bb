// What a run of molecular dynamics measures: its log, its running means and g(r).
#pragma once

#include "md/source/state.hpp"

namespace corpuscle::md {

/// Refers to a simulation's own fluid, parameters and history, which must outlive it.
class MdObserver {
 public:
  MdObserver(const Fluid& fluid, const Params& params, const MdHistory& history);

  /// The kinetic temperature, with 3N - 3 degrees of freedom.
  double temperature(const MdSums& sums) const;

  /// The row of the log for step `at`. The mean squared displacement is 0 until `has_settled`.
  pipeline::Observables observables(const MdSums& sums, int64_t at, bool has_settled,
                                    size_t molecules) const;

  /// Adds the system's present temperature, energy, pressure and g(r) to the running sums.
  void add_sample(System& system, MdMeans& means) const;

  /// The mean g(r) of the samples so far, or the present g(r) if there are none.
  pipeline::Curve mean_rdf(System& system) const;

 private:
  double atoms() const { return static_cast<double>(fluid_.size()); }
  double pressure(const MdSums& sums) const;
  double rdf_range() const;
  std::vector<double> sample_rdf(System& system) const;
  /// The tail corrections: the energy and the pressure of the pairs beyond the cutoff, in a uniform
  /// fluid.
  dvec2 tail_terms() const;

  const Fluid& fluid_;
  const Params& params_;
  const MdHistory& history_;
  std::vector<double> type_counts_;
};

/// The number of steps between the samples of the running means.
constexpr int64_t sample_interval = 100;

}  // namespace corpuscle::md
