#pragma once

#include "compute/backend.hpp"
#include "compute/distributed/ranks.hpp"

namespace corpuscle {

/// Host memory that a GPU copies to and from at its full speed.
class PinnedMemory {
 public:
  virtual ~PinnedMemory() = default;

  /// Growing loses the content.
  virtual std::byte* resize(size_t bytes) = 0;
};

/// Carries a back end's memory between its ranks: straight where MPI can, and else through the
/// host.
class Courier {
 public:
  explicit Courier(Backend& backend);

  /// As Ranks::exchange.
  void exchange(const std::vector<Ranks::Message>& sends,
                const std::vector<Ranks::Message>& receives, const Ranks::Work& meanwhile);
  void free_memory();

 private:
  Backend& backend_;
  Device& device_;
  Ranks& ranks_;
  std::unique_ptr<PinnedMemory> pinned_;  ///< null if none is needed
};

}  // namespace corpuscle
