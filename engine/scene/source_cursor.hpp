#pragma once

#include "base/task.hpp"
#include "pipeline/chain_cursor.hpp"

namespace corpuscle::scene {

/// What the layers of a source are getting.
struct SourceStatus {
  FramePointer frame;  ///< after a modifier's failure, the input of that modifier
  std::string error;   ///< why the timeline's frame could not be read or modified
  double waiting_ms = 0;
  std::shared_ptr<const pipeline::ModifierChain> chain;  ///< that the frame is of
  uint64_t failed_modifier = 0;                          ///< its id, or 0
  std::map<uint64_t, FramePointer> results;  ///< what each modifier of the scene gave, by its id
  /// Whether the frame is only the source's first, as it is stored, since the chain has given none
  /// yet.
  bool is_placeholder = false;
};

/// Follows the timeline through one source's chain. Unless it is told to wait, it runs only quick
/// modifiers on the calling thread, and the others as a task.
class SourceCursor {
 public:
  /// Gives whether the status is now that of this frame. `progress` can cancel the waiting.
  bool follow(const std::shared_ptr<const pipeline::ModifierChain>& chain, size_t index,
              int64_t stride, bool wait, Progress* progress);

  /// The index of the last call.
  size_t wanted_index() const { return wanted_index_; }
  const SourceStatus& status() const { return status_; }
  /// Whether layers should wait, since the status lacks what the chain's modifiers are now adding.
  bool is_outdated() const {
    return task_ && (status_.is_placeholder || pending_.chain != status_.chain);
  }
  Task* task() { return task_ ? &*task_ : nullptr; }

 private:
  struct Goal {
    std::shared_ptr<const pipeline::ModifierChain> chain;
    size_t index = 0;
    uint64_t source_revision = 0;
    uint64_t results_revision = 0;
    bool operator==(const Goal&) const = default;
  };

  void start(const Goal& goal, bool wait, Progress* progress);
  /// Takes the frame or the failure that `make` gives. A frame that is not at hand changes nothing.
  void settle(const Goal& goal, const std::function<FramePointer()>& make);

  size_t wanted_index_ = 0;
  SourceStatus status_;
  std::optional<Goal> reached_;
  std::optional<Stopwatch> waiting_;
  bool is_superseded_ = false;  ///< whether the task was cancelled for a newer goal
  // A running task owns these three.
  pipeline::ChainCursor cursor_;
  Goal pending_;
  FramePointer made_;
  std::optional<Task> task_;  // last, so that it ends before the members that it uses
};

}  // namespace corpuscle::scene
