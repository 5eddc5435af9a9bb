#include "app/window/window_thread.hpp"

#include <future>

#include "app/window/desktop_window.hpp"

namespace corpuscle::app {

constexpr double longest_sleep_ms = 3.6e6;

SharedScene::SharedScene(Backend& backend, Warn warn)
    : warn_(std::move(warn)), scene_(backend, [this](const std::string& warning) {
        warn_(warning);
        notices_.post(Notice::Kind::warning, warning);
      }) {}

void SharedScene::use(const std::function<void(const scene::Scene&, const Viewer::Apply&)>& work) {
  ++waiting_;
  const std::scoped_lock lock(mutex_);
  --waiting_;
  if (viewer_) return viewer_->edit(std::bind_front(work, std::cref(scene_)));
  work(scene_, [this](const Edit& edit, Progress& progress) { scene_.apply(edit, progress); });
}

WindowThread::WindowThread() : thread_([this] { run(); }) {}

WindowThread::~WindowThread() {
  post([this] { is_ending_ = true; });
  thread_.join();
}

void WindowThread::post(std::function<void()> work) {
  {
    const std::scoped_lock lock(mutex_);
    posted_.push_back(std::move(work));
  }
  wake();
}

void WindowThread::wake() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(is_woken_, true)) return;
  waits_for_desktop_ ? DesktopWindow::wake_all() : woken_.notify_one();
}

void WindowThread::call(const std::function<void()>& work) {
  const auto task = std::make_shared<std::packaged_task<void()>>(work);
  std::future<void> done = task->get_future();
  post([task] { (*task)(); });
  done.get();
}

void WindowThread::open(const Shared& shared, const std::function<std::unique_ptr<Window>()>& make,
                        const ViewerOptions& options) {
  call([&] {
    shut(*shared);
    const std::scoped_lock lock(shared->mutex_);
    std::unique_ptr<Window> window = make();
    shared->viewer_.emplace(*window, shared->scene_, shared->notices_, options);
    window->set_current(false);
    shared->window_ = std::move(window);
    shared->is_shown_ = true;
    if (!contains(shown_, shared)) shown_.push_back(shared);
  });
}

void WindowThread::close(const Shared& shared) {
  call([&] { shut(*shared); });
}

void WindowThread::shut(SharedScene& shared) {
  if (!shared.window_) return;
  const std::scoped_lock lock(shared.mutex_);
  shared.window_->set_current(true);
  shared.viewer_.reset();
  shared.window_.reset();
  shared.is_shown_ = false;
}

double WindowThread::tick(SharedScene& shared) {
  constexpr double retry_ms = 2;
  std::unique_lock lock(shared.mutex_, std::defer_lock);
  if (shared.waiting_ > 0 || !lock.try_lock()) return retry_ms;
  try {
    shared.window_->set_current(true);
    if (shared.viewer_->tick(false)) {
      shared.window_->set_current(false);
      return std::min(shared.viewer_->patience_ms().value_or(longest_sleep_ms),
                      shared.window_->patience_ms().value_or(longest_sleep_ms));
    }
  } catch (const std::exception& failure) {
    shared.warn_(text("The window has closed. {}", failure.what()));
  }
  lock.unlock();
  shut(shared);
  return 0;
}

void WindowThread::run() {
  while (!is_ending_) {
    std::unique_lock lock(mutex_);
    is_woken_ = false;
    std::vector<std::function<void()>> posted = std::exchange(posted_, {});
    lock.unlock();
    for (const auto& work : posted) work();
    posted.clear();
    shown_.remove_if([](const Shared& each) { return !each->window_; });
    double patience_ms = is_ending_ ? 0 : longest_sleep_ms;
    for (const Shared& each : shown_) patience_ms = std::min(patience_ms, tick(*each));
    sleep(patience_ms);
  }
  for (const Shared& each : shown_) shut(*each);
}

void WindowThread::sleep(double ms) {
  constexpr double prompt_ms = 2;
  bool has_desktop = false;
  for (const Shared& each : shown_) {
    if (!each->window_ || each->window_->is_remote()) continue;
    has_desktop = true;
    // One window's tick takes in the events of all.
    if (each->window_->patience_ms()) ms = std::min(ms, prompt_ms);
  }
  std::unique_lock lock(mutex_);
  if (!has_desktop) {
    woken_.wait_for(lock, std::chrono::duration<double, std::milli>(ms),
                    [this] { return is_woken_; });
  } else if (!is_woken_) {
    waits_for_desktop_ = true;
    lock.unlock();
    DesktopWindow::wait_for_any(ms);
    lock.lock();
    waits_for_desktop_ = false;
  }
}

}  // namespace corpuscle::app
