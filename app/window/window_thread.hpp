#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "app/window/viewer.hpp"

namespace corpuscle::app {

/// A scene that other threads use while a WindowThread may be showing it.
class SharedScene {
 public:
  SharedScene(Backend& backend, Warn warn);

  /// Runs work while no window ticks. It must change the scene only through `apply`.
  void use(const std::function<void(const scene::Scene&, const Viewer::Apply& apply)>& work);
  bool is_shown() const { return is_shown_; }

 private:
  friend class WindowThread;

  std::mutex mutex_;
  std::atomic<int> waiting_ = 0;  ///< Threads in use(), to which the window gives way.
  std::atomic<bool> is_shown_ = false;
  Warn warn_;
  Notices notices_;
  scene::Scene scene_;
  std::unique_ptr<Window> window_;
  std::optional<Viewer> viewer_;
};

/// Ticks any number of windows beside the threads of a program that has a loop of its own. They
/// share one thread, as GLFW and ImGui need. Any other thread may call its functions.
class WindowThread {
 public:
  using Shared = std::shared_ptr<SharedScene>;

  WindowThread();
  /// Closes all windows.
  ~WindowThread();

  /// Replaces any window that the scene has. Throws what `make` throws.
  void open(const Shared& shared, const std::function<std::unique_ptr<Window>()>& make,
            const ViewerOptions& options);
  void close(const Shared& shared);
  /// Makes all windows look for news.
  void wake();
  /// Runs work that does not throw on the windows' thread, without waiting for it.
  void post(std::function<void()> work);

 private:
  void call(const std::function<void()>& work);
  void run();
  /// Gives how long the window may wait.
  static double tick(SharedScene& shared);
  static void shut(SharedScene& shared);
  void sleep(double ms);

  std::list<Shared> shown_;
  bool is_ending_ = false;
  std::mutex mutex_;  // for the next four
  std::condition_variable woken_;
  std::vector<std::function<void()>> posted_;
  bool is_woken_ = false;
  bool waits_for_desktop_ = false;
  std::thread thread_;  // last, so that it starts after the members that it uses
};

}  // namespace corpuscle::app
