// The windows of Python's scenes: on the desktop, or streamed to a notebook.
#include "app/serve/browser_window.hpp"
#include "app/window/desktop_window.hpp"
#include "core/scenes.hpp"

namespace corpuscle::python {
namespace {

/// What a notebook's widget and its window send each other. Python carries it.
struct Mailboxes {
  app::serve::Inbox inbox;
  app::serve::SavedFiles saved_files;
  std::mutex mutex;  // for the next three
  std::condition_variable filled;
  std::deque<std::string> outgoing;
  uint64_t connection = 0;
};

struct KeptMailboxes {
  std::shared_ptr<Mailboxes> kept;
};

/// A window that keeps its mailboxes alive, as it may outlast Python's hold on them.
class WidgetWindow final : KeptMailboxes, public app::serve::BrowserWindow {
 public:
  explicit WidgetWindow(const std::shared_ptr<Mailboxes>& boxes)
      : KeptMailboxes{boxes}, BrowserWindow(boxes->inbox, boxes->saved_files, {}) {}
};

class Channel {
 public:
  void open(const HeldScene& held) const {
    run_watched("Opening the window", [&](Progress&) {
      window_thread().open(held.shared(), [&] { return std::make_unique<WidgetWindow>(boxes_); },
                           {.state_folder = ""});
    });
  }

  /// Starts anew, with a page or with none. Gives the number of that connection.
  uint64_t connect(bool has_page) const {
    std::unique_lock lock(boxes_->mutex);
    boxes_->outgoing.clear();
    const uint64_t number = ++boxes_->connection;
    lock.unlock();
    const app::serve::Sender sender = [boxes = boxes_.get(), number](std::string update) {
      const std::scoped_lock sending(boxes->mutex);
      if (boxes->connection == number) boxes->outgoing.push_back(std::move(update));
      boxes->filled.notify_one();
    };
    boxes_->inbox.connect(has_page ? sender : nullptr);
    window_thread().wake();
    return number;
  }

  void deliver(const std::string& message) const {
    boxes_->inbox.deliver(message);
    window_thread().wake();
  }

  void excuse_replies() const {
    boxes_->inbox.excuse_replies();
    window_thread().wake();
  }

  /// The next update and its connection, or None if there is none within so long.
  nb::object receive(double seconds) const {
    std::optional<std::string> update;
    uint64_t number = 0;
    run_briefly([&] {
      std::unique_lock lock(boxes_->mutex);
      if (!boxes_->filled.wait_for(lock, std::chrono::duration<double>(seconds),
                                   [&] { return !boxes_->outgoing.empty(); }))
        return;
      update = std::move(boxes_->outgoing.front());
      boxes_->outgoing.pop_front();
      number = boxes_->connection;
    });
    return update ? nb::make_tuple(number, nb::bytes(update->data(), update->size())) : nb::none();
  }

 private:
  std::shared_ptr<Mailboxes> boxes_ = std::make_shared<Mailboxes>();
};

void open_on_desktop(const HeldScene& held, int width, int height) {
  run_watched("Opening the window", [&](Progress&) {
    try {
      window_thread().open(
          held.shared(),
          [&] { return std::make_unique<app::DesktopWindow>(glm::ivec2(width, height)); }, {});
    } catch (const app::NoDisplay& reason) {
      throw std::runtime_error(
          text("{}, so no window can be opened. The view can still render.", reason.what()));
    }
  });
}

}  // namespace

void bind_windows(nb::module_& module) {
  nb::class_<Channel>(module, "Channel")
      .def(nb::init<>())
      .def("open", &Channel::open)
      .def("connect", &Channel::connect)
      .def("deliver", &Channel::deliver)
      .def("excuse_replies", &Channel::excuse_replies)
      .def("receive", &Channel::receive);
  module.def("open_on_desktop", open_on_desktop);
  module.def("has_window", [](const HeldScene& held) { return held.shared()->is_shown(); });
  module.def("close_window", [](const HeldScene& held) {
    run_watched("Closing the window", [&](Progress&) {
      if (held.shared()->is_shown()) window_thread().close(held.shared());
    });
  });
}

}  // namespace corpuscle::python
