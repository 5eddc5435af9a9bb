#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "io/imd/protocol.hpp"
#include "io/stream/descriptor.hpp"

namespace corpuscle::pipeline {

/// The latest frames of a stream, within a budget of memory. Older ones are dropped, unless they
/// are held: those go to a temporary file. The frames that it has are always consecutive. Any
/// thread may call any function.
class SnapshotStore {
 public:
  using Stored = std::shared_ptr<const io::imd::Snapshot>;
  /// While it lives, the frames from its number on are kept. Its owner may raise that.
  using Hold = std::shared_ptr<std::atomic<size_t>>;

  SnapshotStore();

  void set_budget(size_t bytes);
  Hold hold(size_t from);
  /// It never waits for the disk. Throws if writing has failed or is too far behind, with a message
  /// that is a clause, not a sentence.
  void add(Stored snapshot);

  size_t oldest() const;
  size_t count() const;
  /// Waits a moment at most, and gives whether so many have come.
  bool await_count(size_t wanted) const;
  /// Null if it has been dropped, or is yet to come.
  Stored get(size_t index) const;

 private:
  /// Where a frame lies in the file: its head, and then its arrays.
  struct Record {
    uint64_t offset;
    std::array<uint64_t, 3> sizes;
  };

  /// These need the lock.
  size_t first_in_memory() const { return count_ - in_memory_.size(); }
  size_t first_held();
  bool is_over_budget() const { return bytes_ > budget_ && in_memory_.size() > 1; }
  void drop_from_memory();

  void tend_file(const std::stop_token& stop);
  Record write(const io::imd::Snapshot& snapshot);

  io::Descriptor file_;
  uint64_t file_end_ = 0;

  mutable std::mutex mutex_;  // for all below
  mutable std::condition_variable_any changed_;
  std::deque<Record> on_disk_;  ///< The frames just before those in memory.
  std::deque<Stored> in_memory_;
  size_t count_ = 0;
  size_t bytes_ = 0;
  size_t budget_ = 0;
  std::vector<std::weak_ptr<std::atomic<size_t>>> holds_;
  std::string failure_;
  std::jthread thread_;  // last, so that it ends before the members that it uses
};

}  // namespace corpuscle::pipeline
