#pragma once

#include <map>

#include "pipeline/modifier_chain.hpp"

namespace corpuscle::pipeline {

/// The failure of one of a scene's modifiers.
class ModifierError : public Error {
 public:
  ModifierError(const std::string& message, uint64_t modifier)
      : Error(message), modifier_(modifier) {}
  uint64_t modifier() const { return modifier_; }

 private:
  uint64_t modifier_;
};

/// Reads the frames of a chain for one consumer. It keeps each step's latest result, so an edit
/// runs only the steps from there on again. One thread may use it at a time.
class ChainCursor {
 public:
  explicit ChainCursor(int64_t stride = 0) : cursor{stride} {}

  /// As Source::frame. Frame 0 never waits, and exists for a topology alone too.
  FramePointer frame(const ModifierChain& chain, size_t index, Progress& progress);
  /// What a step gave in the latest call that reached it, or null if it failed.
  FramePointer result(size_t step) const {
    return step < cache_.size() ? cache_[step].output : nullptr;
  }
  /// Frees what it holds for the steps from this one on.
  void forget_from(size_t step) { cache_.resize(std::min(step, cache_.size())); }

  Cursor cursor;

 private:
  struct Cached {
    std::weak_ptr<ModifierChain::Step> step;
    std::map<size_t, FramePointer> around;  ///< the inputs of a step that needs several
    std::weak_ptr<const Frame> input;
    size_t input_count = 0;
    uint64_t revision = 0;
    FramePointer output;
  };

  /// The frame after the first `steps` of the chain.
  FramePointer after(const ModifierChain& chain, size_t steps, size_t index, const Cursor& way,
                     Progress& progress);
  /// The input frames of a step. It is empty if any of them is not available yet.
  std::vector<FramePointer> inputs_of(const ModifierChain& chain, size_t step, size_t index,
                                      const Cursor& way, Progress& progress);

  std::vector<Cached> cache_;
};

}  // namespace corpuscle::pipeline
