#include "app/serve/pacer.hpp"

#include <algorithm>
#include <cmath>

namespace corpuscle::app::serve {
namespace {

constexpr size_t most_in_flight = 2;
/// A little under a thirtieth of a second, so that a frame that is over its budget delays no other.
constexpr double shortest_frame_ms = 30;
constexpr double least_budget = 4096;
/// Leaves room for the bursts that `note_sent` allows, and for the headers of TCP and SSH.
constexpr double share_of_bit_rate = 0.95;

}  // namespace

Pacer::Pacer(double most_mbit_per_second)
    : most_bytes_per_ms_(share_of_bit_rate * most_mbit_per_second * 1000 / 8) {}

std::optional<double> Pacer::free_at() const {
  return flying_.size() < most_in_flight ? std::optional(free_at_) : std::nullopt;
}

double Pacer::frame_ms() const {
  // No more than two frames leave in a round trip, so on a long link each can be larger.
  return std::clamp(round_trip_.value_or(0) / most_in_flight, shortest_frame_ms, 100.0);
}

size_t Pacer::budget(bool answers_input) const {
  const double rate =
      std::min(carried_bytes_ / carrying_ms_, (answers_input ? 0.6 : 1) * most_bytes_per_ms_);
  return static_cast<size_t>(std::max(rate * frame_ms(), least_budget));
}

void Pacer::note_sent(size_t bytes, double now) {
  flying_.push_back({static_cast<double>(bytes), now});
  ++next_number_;
  // A link that has rested may take two frames in a row, so that an input need not wait.
  free_at_ =
      std::max(free_at_, now - shortest_frame_ms) + flying_.back().bytes / most_bytes_per_ms_;
}

void Pacer::excuse_replies(double now) {
  constexpr double least_wait_ms = 200;
  const double wait_ms =
      std::max({least_wait_ms, 4 * round_trip_.value_or(0), (now - latest_arrival_) / 100});
  while (waiting_ms(now) > wait_ms) flying_.pop_front();
}

void Pacer::note_painted(const Painted& reply, double now) {
  if (flying_.empty() || reply.number != next_number_ - flying_.size()) return;
  const Flight flight = flying_.front();
  flying_.pop_front();
  // When the reply would have come from a page that took no time to paint.
  const double arrival = std::max(now - reply.ms, flight.sent_at);
  round_trip_ = std::min(round_trip_.value_or(INFINITY), arrival - flight.sent_at);
  const double carrying_ms = arrival - std::max(flight.sent_at + *round_trip_, latest_arrival_);
  latest_arrival_ = arrival;
  // The time of a small update is mostly jitter, unless the link has become very slow.
  if (4 * flight.bytes < static_cast<double>(budget()) && carrying_ms < 2 * frame_ms()) return;
  constexpr double decay = 0.7;
  carried_bytes_ = decay * carried_bytes_ + flight.bytes;
  carrying_ms_ = decay * carrying_ms_ + std::max(carrying_ms, 0.01);
}

}  // namespace corpuscle::app::serve
