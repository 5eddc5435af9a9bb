#include "app/stop_signals.hpp"

namespace corpuscle::app {
namespace {

std::atomic<sem_t*> watched = nullptr;  // a signal handler takes no argument of ours

}  // namespace

StopSignals::StopSignals(std::function<void()> on_signal) : outer_(watched) {
  sem_init(&arrived_, 0, 0);
  watched = &arrived_;
  thread_ = std::thread([this, on_signal = std::move(on_signal)] {
    while (sem_wait(&arrived_) != 0) continue;
    if (!is_ending_) on_signal();
  });
  for (size_t i = 0; i < stop_signals.size(); ++i) {
    sigaction(stop_signals[i], nullptr, &earlier_[i]);
    if (stop_signals[i] == SIGHUP && earlier_[i].sa_handler == SIG_IGN) continue;
    struct sigaction action{};
    action.sa_handler = [](int) {
      if (sem_t* arrived = watched) sem_post(arrived);
    };
    action.sa_flags = static_cast<int>(SA_RESTART | (stop_signals[i] == SIGINT ? SA_RESETHAND : 0));
    sigaction(stop_signals[i], &action, nullptr);
  }
}

StopSignals::~StopSignals() {
  for (size_t i = 0; i < stop_signals.size(); ++i)
    sigaction(stop_signals[i], &earlier_[i], nullptr);
  watched = outer_;
  is_ending_ = true;
  sem_post(&arrived_);
  thread_.join();
  sem_destroy(&arrived_);
}

}  // namespace corpuscle::app
