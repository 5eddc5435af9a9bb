#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <string>
#include <thread>

#include "base/progress.hpp"
#include "base/stopwatch.hpp"

namespace corpuscle {

/// Labelled work on a thread of its own. Destroying a task cancels it and waits for it.
class Task {
 public:
  Task(std::string label, std::function<void(Progress&)> work);
  ~Task();

  const std::string& label() const { return label_; }
  Progress& progress() { return progress_; }
  double elapsed_ms() const { return watch_.ms(); }
  bool done() const { return done_; }
  /// Waits for the work, and throws what it threw.
  void finish();

 private:
  std::string label_;
  Progress progress_;
  Stopwatch watch_;
  std::exception_ptr failure_;
  std::atomic<bool> done_ = false;
  std::jthread thread_;  // last, so that it ends before the members that it uses
};

}  // namespace corpuscle
