#include "app/cli/terminal.hpp"

#include <unistd.h>

#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>

#include "app/stop_signals.hpp"
#include "base/error.hpp"
#include "base/stopwatch.hpp"

namespace corpuscle::app {
namespace {

constexpr const char* erase_line = "\r\033[K";
std::atomic<bool> is_silent = false;  // of standard error, which is the whole process's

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

void print(const std::string& result) {
  if (std::fputs(result.c_str(), stdout) < 0 || std::fflush(stdout) != 0)
    fail("The result could not be printed.");
}

void say(const std::string& message) {
  if (is_silent) return;
  std::fputs(
      text("{}corpuscle: {}\n", isatty(STDERR_FILENO) != 0 ? erase_line : "", message).c_str(),
      stderr);
}

void run_watched(const std::string& label, const std::function<void(Progress&)>& work) {
  Progress progress;
  const StopSignals signals([&] { progress.cancel(); });
  std::jthread bar;
  if (!is_silent && isatty(STDERR_FILENO) != 0) {
    bar = std::jthread([&](const std::stop_token& stop) { show_bar(stop, label, progress); });
  }
  work(progress);
}

}  // namespace corpuscle::app
