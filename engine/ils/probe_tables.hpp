#pragma once

#include <optional>

#include "compute/buffer.hpp"
#include "ils/insertion.hpp"

namespace corpuscle::ils {

/// Keeps the probe's sites and poses in the back end's memory.
class ProbeTables {
 public:
  explicit ProbeTables(Device& device) : sites_(device), offsets_(device) {}

  /// Does nothing if the options are those of the last call.
  void update(const IlsOptions& options);
  const Insertion& insertion() const { return insertion_; }
  /// A pair energy that the attraction of all other atoms cannot bring down to the map's cap.
  float clash_energy(float largest_root_epsilon) const;

 private:
  std::optional<IlsOptions> options_;
  Insertion insertion_{};
  Buffer<ProbeSite> sites_;
  Buffer<vec4> offsets_;
};

}  // namespace corpuscle::ils
