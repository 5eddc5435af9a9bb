#include "app/cli/terminal.hpp"

#include <unistd.h>

#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>

#include "core/error.hpp"
#include "core/stopwatch.hpp"

namespace corpuscle {
namespace {

constexpr const char* erase_line = "\r\033[K";
std::atomic<bool> is_silent = false;  // of standard error, which is the whole process's

/// While it lives, the first interrupt cancels some work. A second one ends the program.
class CancelOnSignal {
 public:
  explicit CancelOnSignal(Progress& progress) {
    watched = &progress;
    struct sigaction action{};
    action.sa_handler = [](int) { watched.load()->cancel(); };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  }
  CancelOnSignal(const CancelOnSignal&) = delete;
  CancelOnSignal& operator=(const CancelOnSignal&) = delete;
  ~CancelOnSignal() {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
  }

 private:
  static inline std::atomic<Progress*> watched;  // a signal handler takes no argument of ours
};

void show_bar(const std::stop_token& stop, const std::string& label, const Progress& progress) {
  constexpr size_t width = 30;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any timer;
  bool shown = false;
  const Stopwatch watch;
  while (!timer.wait_for(lock, stop, std::chrono::milliseconds(300),
                         [&] { return stop.stop_requested(); })) {
    const std::string bar(static_cast<size_t>(progress.fraction() * width), '=');
    const double done = progress.fraction();
    const auto seconds = static_cast<int64_t>(done > 0 ? watch.ms() / 1000 * (1 - done) / done : 0);
    const std::string left =
        done > 0 ? text(", {}:{:02}:{:02} left", seconds / 3600, seconds / 60 % 60, seconds % 60)
                 : "";
    std::fputs(
        text("{}{} [{:{}}] {:.0f}%{}", erase_line, label, bar, width, 100 * done, left).c_str(),
        stderr);
    shown = true;
  }
  if (shown) std::fputs(erase_line, stderr);
}

}  // namespace

void fall_silent() {
  is_silent = true;
}

void say(const std::string& message) {
  if (is_silent) return;
  std::fputs(
      text("{}corpuscle: {}\n", isatty(STDERR_FILENO) != 0 ? erase_line : "", message).c_str(),
      stderr);
}

void run_watched(const std::string& label, const std::function<void(Progress&)>& work) {
  Progress progress;
  const CancelOnSignal interrupts(progress);
  std::jthread bar;
  if (!is_silent && isatty(STDERR_FILENO) != 0) {
    bar = std::jthread([&](const std::stop_token& stop) { show_bar(stop, label, progress); });
  }
  work(progress);
}

}  // namespace corpuscle
