#pragma once

#include <atomic>
#include <stdexcept>

namespace corpuscle {

class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("Cancelled.") {}
};

/// What long work and those who watch it share: how far it is, and whether it should stop.
class Progress {
 public:
  /// Called by the work. Throws Cancelled if it should stop.
  void report(double fraction) {
    fraction_ = fraction;
    check();
  }
  void check() const {
    if (cancelled()) throw Cancelled();
  }

  /// Safe to call from a signal handler.
  void cancel() { cancelled_ = true; }
  bool cancelled() const { return cancelled_; }
  double fraction() const { return fraction_; }

 private:
  std::atomic<double> fraction_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace corpuscle
