#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <stdexcept>

namespace corpuscle {

class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("Cancelled.") {}
};

/// Shared between long work and its observers: the fraction done, and whether to cancel.
class Progress {
 public:
  Progress() = default;
  /// For a part of some work: it stops when the whole does, and keeps its fraction to itself.
  explicit Progress(const Progress* whole) : whole_(whole) {}
  /// For work that no other thread watches. Each check, from any thread, asks `should_stop`.
  explicit Progress(std::function<bool()> should_stop) : should_stop_(std::move(should_stop)) {}

  /// Called by the work. Throws Cancelled if it should stop.
  void report(double fraction) {
    fraction_ = fraction;
    check();
  }
  void report(uint64_t done, uint64_t total) {
    report(static_cast<double>(done) / static_cast<double>(total));
  }
  void check() const {
    if (cancelled()) throw Cancelled();
  }

  /// Safe to call from a signal handler.
  void cancel() { cancelled_ = true; }
  bool cancelled() const {
    return cancelled_ || (whole_ != nullptr && whole_->cancelled()) ||
           (should_stop_ && should_stop_());
  }
  double fraction() const { return fraction_; }

 private:
  const Progress* whole_ = nullptr;
  std::function<bool()> should_stop_;
  std::atomic<double> fraction_ = 0;
  std::atomic<bool> cancelled_ = false;
};

/// For work that nobody watches or cancels.
inline Progress& unwatched() {
  static Progress progress;
  return progress;
}

}  // namespace corpuscle
