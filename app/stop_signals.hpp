#pragma once

#include <semaphore.h>

#include <array>
#include <atomic>
#include <csignal>
#include <functional>
#include <thread>

namespace corpuscle::app {

/// Ctrl-C, a closed terminal, and what batch systems send before they kill a job.
constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGXCPU};

/// While it lives, those signals call a function on a thread of its own, and do not end the
/// program. A second Ctrl-C does. A hang-up that is ignored, as under nohup, stays so.
class StopSignals {
 public:
  explicit StopSignals(std::function<void()> on_signal);
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

 private:
  sem_t arrived_{};
  sem_t* outer_;  ///< The semaphore of an enclosing StopSignals, or null.
  std::array<struct sigaction, stop_signals.size()> earlier_{};
  std::atomic<bool> is_ending_ = false;
  std::thread thread_;
};

}  // namespace corpuscle::app
