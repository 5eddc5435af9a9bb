#pragma once

#include "compute/backend.hpp"
#include "compute/distributed/communicator.hpp"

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
class DeviceExchange {
 public:
  explicit DeviceExchange(Backend& backend);

  /// As Communicator::exchange.
  void exchange(const std::vector<Communicator::Message>& sends,
                const std::vector<Communicator::Message>& receives,
                const Communicator::Work& meanwhile);
  void free_memory();

 private:
  Backend& backend_;
  Device& device_;
  Communicator& ranks_;
  std::unique_ptr<PinnedMemory> pinned_;  ///< null if none is needed
};

}  // namespace corpuscle
