#pragma once

#include <atomic>
#include <cmath>
#include <functional>
#include <mutex>

#include "pipeline/modifier.hpp"

namespace corpuscle::pipeline {

/// A source, and the modifiers that its frames pass through in turn. Once shared it never changes:
/// an edit makes another, which shares the steps before the first that differs. Any thread may call
/// its const functions.
class ModifierChain {
 public:
  /// All that decides what a step does to its input.
  struct Recipe {
    std::string kind;
    std::vector<Value> values;
    uint64_t id =
        0;  ///< of a modifier of the scene, or 0 for a step that the source's keys ask for
    bool operator==(const Recipe&) const = default;
  };
  struct Step {
    Recipe recipe;
    uint64_t revision;
    std::unique_ptr<Modifier> modifier;
    std::mutex mutex;                   ///< held while the modifier works
    std::atomic<double> ms = HUGE_VAL;  ///< The time that its latest frame took.
  };

  explicit ModifierChain(std::shared_ptr<Source> source) : source_(std::move(source)) {}

  /// Adds the step of `earlier`, the chain that this one replaces, if that gives the same frames.
  /// Otherwise it calls `make`.
  void append(const Recipe& recipe, const ModifierChain* earlier,
              const std::function<std::unique_ptr<Modifier>()>& make);
  /// This chain as far as the scene's modifier of that id.
  ModifierChain through(uint64_t id) const;
  /// This chain up to, but without, the scene's modifier of that id.
  ModifierChain before(uint64_t id) const;

  Source& source() const { return *source_; }
  std::span<const std::shared_ptr<Step>> steps() const { return steps_; }
  /// Two chains with the same revision have the same frames, so an average of one can go on with
  /// the other.
  uint64_t revision() const { return steps_.back()->revision; }
  /// Changes when a step that sums many frames has newer results.
  uint64_t results_revision() const;
  /// Whether any such step is still at work.
  bool is_summing() const;
  bool is_stored() const { return source_->access() == Access::random; }
  /// Whether its frames arrive from another program, which does not wait for them to be used.
  bool is_streamed() const { return source_->access() == Access::recent; }
  /// Null unless its frames are fitted.
  const Alignment* alignment() const;
  /// Waits for a single frame. A ChainCursor serves for many.
  FramePointer frame(size_t index) const;

  bool operator==(const ModifierChain&) const = default;

 private:
  std::shared_ptr<Source> source_;
  std::vector<std::shared_ptr<Step>> steps_;
};

}  // namespace corpuscle::pipeline
