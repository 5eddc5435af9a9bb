#include "app/serve/inbox.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace corpuscle::app::serve {

void Inbox::connect(Sender sender) {
  const std::scoped_lock lock(mutex_);
  mail_.connection.emplace(std::move(sender));
  mail_.arrivals.clear();
  waiting_bytes_ = 0;
  changed_.notify_one();
}

void Inbox::deliver(std::string_view message) {
  Arrival arrival{parse_page_message(message), now()};
  const std::scoped_lock lock(mutex_);
  waiting_bytes_ += message.size();
  if (waiting_bytes_ > 8 * most_message_bytes)
    fail("The page sends more than the window can take.");
  mail_.arrivals.push_back(std::move(arrival));
  changed_.notify_one();
}

void Inbox::wake() {
  const std::scoped_lock lock(mutex_);
  mail_.is_woken = true;
  changed_.notify_one();
}

void Inbox::excuse_replies() {
  const std::scoped_lock lock(mutex_);
  mail_.excuses_replies = true;
}

Inbox::Mail Inbox::take(double until) {
  constexpr double day_ms = 864e5;
  std::unique_lock lock(mutex_);
  changed_.wait_for(
      lock, std::chrono::duration<double, std::milli>(std::clamp(until - now(), 0.0, day_ms)),
      [this] { return mail_.connection || !mail_.arrivals.empty() || mail_.is_woken; });
  waiting_bytes_ = 0;
  return std::exchange(mail_, {});
}

}  // namespace corpuscle::app::serve
