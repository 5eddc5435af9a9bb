#pragma once

#include <span>
#include <vector>

#include "gravity/body_system.hpp"
#include "gravity/system.hpp"

namespace corpuscle::gravity {

// The direct sum in double on the host, with what Hermite's scheme needs beside the force.

struct DirectPull {
  dvec3 acceleration{0};
  dvec3 jerk{0};  ///< the rate of change of the acceleration
  double potential = 0;
  /// One over the square of the shortest time in which any of its terms changes: that of a free
  /// fall, or of a passage.
  double rate_squared = 0;
};

/// The bodies that have mass. Each quantity has an array of its own, so that sums are vectorised.
class DirectSum {
 public:
  void resize(size_t count);
  /// `strength` is G times its mass.
  void set(size_t source, dvec3 position, dvec3 velocity, double strength);
  /// On a body that is the source `own_source`, or none if that is past the last. Without
  /// softening, a source at the body's very position does not count.
  DirectPull on(size_t own_source, dvec3 position, dvec3 velocity, double softening) const;

 private:
  std::array<std::vector<double>, 3> positions_;
  std::array<std::vector<double>, 3> velocities_;
  std::vector<double> strengths_;
};

DirectPull fixed_pull(const FixedPotential& fixed, dvec3 position, dvec3 velocity);

constexpr uint64_t max_few_bodies = 65'536;

/// A body has come so near to a mass that no step is short enough. The message is a clause.
class Collision : public Error {
 public:
  using Error::Error;
};

/// Bodies on the host, with forces in double from the direct sum. Each rank holds them all.
///
/// They move by leapfrog, or else by the fourth-order Hermite scheme with block time steps (Makino
/// and Aarseth, PASJ 44, 141, 1992): each body halves the step as often as it needs, and all meet
/// at its end. A body's step depends only on the present state, so no history is kept.
class FewBodySystem final : public BodySystem {
 public:
  FewBodySystem(Backend& backend, bool is_adaptive)
      : ranks_(backend.ranks()), is_adaptive_(is_adaptive), drawn_(backend) {}

  void load(const Bodies& bodies) override;
  void store(Bodies& bodies, bool with_fields) override;
  void set_params(const Params& params) override;

  void remember() override;
  void restore() override;
  void step(double dt, Progress& progress) override;
  void find_forces(Progress& progress) override;

  BodySums sums(bool all) override;
  std::vector<double> force_errors(uint32_t samples) override;
  Frame frame() override;

 private:
  /// Of the bodies in `sources_` and the fixed potentials.
  DirectPull pull_on(size_t body, dvec3 position, dvec3 velocity) const;
  void leapfrog_step(double dt, Progress& progress);
  void hermite_step(double dt, Progress& progress);
  dvec3 lagrangian_radii(dvec3 centre, double total_mass) const;

  Communicator& ranks_;
  bool is_adaptive_;
  Params params_;
  Bodies bodies_;
  std::vector<size_t> massive_;        ///< the body of each source
  std::vector<size_t> source_places_;  ///< of each body, or SIZE_MAX if it has no mass
  DirectSum sources_;
  std::vector<DirectPull> pulls_;  ///< empty unless they are current
  std::vector<dvec3> remembered_positions_;
  std::vector<dvec3> remembered_velocities_;
  GravitySystem drawn_;  ///< makes frames in the back end's memory
};

}  // namespace corpuscle::gravity
