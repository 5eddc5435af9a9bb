// What the readers of snapshots share, once they have found what a file states of its box, its
// softenings and its gas. Every rank calls the functions that take a request, and none may hold the
// HDF5 library meanwhile.
#pragma once

#include <vector>

#include "io/nbody/body_files.hpp"

namespace corpuscle::io {

/// A rectangular box from the origin. There is none unless all its sides are above 0.
struct StatedBox {
  dvec3 sides{0};
  std::optional<glm::bvec3> periodic;  ///< It is empty if the file has no flag for this.
};

/// Gives the bodies their box. Many isolated runs state one, so without a flag it repeats only for
/// a universe that expands, or if the bodies fill it. It never does if they reach far beyond it.
void settle_box(const StatedBox& stated, const std::string& path, const Warn& warn,
                const BodyRequest& request, Bodies& bodies);

/// How many of a rank's bodies have each Plummer-equivalent softening.
class SofteningTally {
 public:
  /// A length that is not above 0 states nothing.
  void add(double length, uint64_t bodies = 1);
  /// Gives the bodies the length that most have, unless under an eighth do, and warns of others.
  void settle(const std::string& path, const Warn& warn, const BodyRequest& request,
              Bodies& bodies);

 private:
  struct Share {
    double length;
    uint64_t bodies;
  };

  void merge_equal_lengths();

  std::vector<Share> shares_;
};

/// Makes room in a field of gas for all the bodies so far, and gives the last `count` entries.
std::span<double> last_of_gas(std::vector<double>& field, const Bodies& bodies, size_t count);

/// Replaces the entropic function P / ρ^γ, which `internal_energies` hold, by the energy. Without
/// `densities`, the bodies are left with no energies. Their time is a comoving run's scale factor.
void entropies_to_energies(bool has_densities, double gamma, const std::string& path,
                           const Warn& warn, Bodies& bodies);

/// Pads the fields of gas with zeros for the bodies that follow it. Bodies that are only shown are
/// not refused for their gas, so they get 0 for any value that a run could not use.
void finish_gas(const BodyRequest& request, Bodies& bodies);

}  // namespace corpuscle::io
