#include "app/window/notices.hpp"

namespace corpuscle::app {

void Notices::post(Notice::Kind kind, std::string message) {
  constexpr size_t most = 4;
  const std::scoped_lock lock(mutex_);
  std::erase_if(notices_, [&](const Notice& notice) { return notice.message == message; });
  if (notices_.size() == most) notices_.erase(notices_.begin());
  notices_.push_back({next_id_++, kind, std::move(message)});
}

bool Notices::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    post(Notice::Kind::error, error.what());
    return false;
  }
}

void Notices::dismiss(uint64_t id) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(notices_, [&](const Notice& notice) { return notice.id == id; });
}

std::vector<Notice> Notices::current() {
  constexpr double lifetime_ms = 5000;
  const std::scoped_lock lock(mutex_);
  std::erase_if(notices_, [](const Notice& notice) {
    return notice.kind == Notice::Kind::done && notice.age.ms() > lifetime_ms;
  });
  return notices_;
}

}  // namespace corpuscle::app
