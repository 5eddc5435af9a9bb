#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "compute/backend.hpp"
#include "compute/distributed/device_exchange.hpp"
#include "data/frame.hpp"

namespace corpuscle::pipeline {

/// Page-locked memory for the positions of frames that are read, from which a GPU copies several
/// times as fast as from any other. Frames give it back when they go. Any thread may use it.
class PinnedPool {
 public:
  /// It takes at most twice the budget of a cache of those stated bytes.
  PinnedPool(Backend& backend, size_t cache_bytes) : backend_(backend), cache_bytes_(cache_bytes) {}

  /// Memory for so many positions. It is null if they are few, the back end is no GPU, or there is
  /// no room.
  std::shared_ptr<vec3> lend(size_t count);

 private:
  struct Block {
    std::unique_ptr<PinnedMemory> memory;
    size_t bytes = 0;
  };
  struct Stock {
    std::mutex mutex;
    std::vector<Block> idle;
    size_t bytes = 0;  ///< of all blocks, idle or not
  };

  /// Gives a block without memory if the pool is full.
  Block take(size_t bytes);

  Backend& backend_;
  size_t cache_bytes_;
  std::shared_ptr<Stock> stock_ = std::make_shared<Stock>();
};

}  // namespace corpuscle::pipeline
