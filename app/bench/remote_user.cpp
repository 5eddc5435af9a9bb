#include "app/bench/remote_user.hpp"

#include <algorithm>
#include <utility>

#include "app/serve/patches.hpp"
#include "base/error.hpp"
#include "base/ranges.hpp"

namespace corpuscle::app {

RemoteUser::RemoteUser(uint16_t port, const std::string& token, LinkModel link)
    : client_(port, "/socket?token=" + token), link_(link) {
  send(serve::size_message({{1920, 1080}}));
}

void RemoteUser::send(std::string message) {
  outgoing_.push_back({clock_.ms() + link_.round_trip_ms / 2, std::move(message)});
}

void RemoteUser::point(int x, bool is_down) {
  unanswered_.push_back(clock_.ms());
  is_exact_ = false;
  send(text(R"({{"type": "pointer", "x": {}, "y": 500, "buttons": {:d}}})", x, is_down));
}

void RemoteUser::carry() {
  for (; !outgoing_.empty() && outgoing_[0].until <= clock_.ms(); outgoing_.pop_front())
    client_.send(outgoing_[0].message);
  if (auto message = client_.receive(0.25)) {
    link_free_at_ = std::max(link_free_at_, clock_.ms()) +
                    8e-3 * static_cast<double>(message->size()) / link_.mbit_per_second;
    incoming_.push_back({link_free_at_ + link_.round_trip_ms / 2, std::move(*message)});
  }
  if (client_.close_code()) fail("The window closed its link.");
  if (incoming_.empty() || incoming_[0].until > clock_.ms()) return;
  take(incoming_[0].message, incoming_[0].until);
  incoming_.pop_front();
}

void RemoteUser::take(const std::string& message, double arrival) {
  const serve::Update update = serve::unpack(message);
  serve::paint(update, canvas_);
  send(serve::painted_message(update, clock_.ms() - arrival));
  bytes_ += message.size();
  pictures_ += contains(update.patches, false, &serve::Patch::is_lossless) ? 1 : 0;
  for (; answered_ < update.inputs; ++answered_, unanswered_.pop_front())
    lags_ms_.push_back(clock_.ms() - unanswered_.at(0));
  is_exact_ = update.is_exact && unanswered_.empty();
}

RemoteUser::Measured RemoteUser::watch(double ms, bool drags) {
  constexpr int middle = 1100;
  constexpr double step_ms = 1000.0 / 60;
  const double start = clock_.ms();
  pictures_ = bytes_ = 0;
  if (drags) point(middle, false);
  for (int step = 1; clock_.ms() < start + ms; carry()) {
    for (; drags && start + step * step_ms <= clock_.ms(); ++step) {
      point(middle + 3 * std::abs(step % 120 - 60), true);
      // A browser stamps input as the hand moves, while this thread may have been painting.
      unanswered_.back() = start + step * step_ms;
    }
  }
  const double seconds = (clock_.ms() - start) / 1000;
  Measured measured{static_cast<double>(pictures_) / seconds,
                    8e-6 * static_cast<double>(bytes_) / seconds};
  if (drags) point(middle, false);
  while (!unanswered_.empty()) carry();
  measured.lags_ms = std::exchange(lags_ms_, {});
  return measured;
}

double RemoteUser::await_exact() {
  const Stopwatch waiting;
  for (size_t seen = SIZE_MAX; !is_exact_; carry()) {
    if (std::exchange(seen, pictures_) != pictures_) moving_canvas_ = canvas_;
  }
  return waiting.ms();
}

}  // namespace corpuscle::app
