#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "app/serve/messages.hpp"
#include "base/stopwatch.hpp"

namespace corpuscle::app::serve {

/// Sends a packed update to one page, without waiting. It does nothing once that page has gone.
using Sender = std::function<void(std::string)>;

/// Carries what a page says from the thread of its transport to the window's.
class Inbox {
 public:
  struct Arrival {
    PageMessage message;
    double at;  ///< By `now()`.
  };
  struct Mail {
    /// If the page has changed: the way to the new one, which is null if there is none.
    std::optional<Sender> connection;
    std::vector<Arrival> arrivals;
    bool is_woken = false;
    bool excuses_replies = false;
  };

  /// Replaces any earlier page, and forgets what that one said. Null stands for no page.
  void connect(Sender sender);
  /// Throws if the message is malformed, or if the window is too far behind to keep it.
  void deliver(std::string_view message);
  void wake();
  /// Tells that the transport may be holding the page's replies back. It wakes nobody.
  void excuse_replies();

  /// Waits until there is something, or until a time by `now()`, which may be infinite.
  Mail take(double until);
  double now() const { return clock_.ms(); }

 private:
  Stopwatch clock_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Mail mail_;
  size_t waiting_bytes_ = 0;
};

}  // namespace corpuscle::app::serve
