#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "data/frame.hpp"

namespace corpuscle {

/// Keeps recently used frames within a budget, and reads those to come on threads of its own.
class FrameCache {
 public:
  using Read = std::function<Frame(size_t)>;

  /// `read` is called from several threads at once.
  FrameCache(Read read, size_t budget_bytes);

  /// As Source::frame. Reading ahead wraps round at `count`, as playback does.
  FramePointer get(size_t index, int64_t stride, size_t count, bool wait);
  size_t bytes() const;

 private:
  struct Entry {
    FramePointer frame;
    std::exception_ptr failure;
    size_t bytes = 0;
    uint64_t last_use = 0;
  };

  void read_wanted(const std::stop_token& stop);
  /// Reads with the lock released.
  void load(size_t index, std::unique_lock<std::mutex>& lock);

  Read read_;
  size_t budget_bytes_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<size_t, Entry> entries_;
  std::map<uint64_t, size_t> by_last_use_;
  std::deque<size_t> wanted_;
  std::set<size_t> being_read_;
  size_t limit_bytes_ = budget_bytes_;
  size_t bytes_ = 0;
  size_t frame_bytes_ = 0;
  uint64_t clock_ = 0;
  std::vector<std::jthread> readers_;  // last, so that they end before the members that they use
};

}  // namespace corpuscle
