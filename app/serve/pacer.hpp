#pragma once

#include <cstddef>
#include <deque>
#include <optional>

#include "app/serve/messages.hpp"

namespace corpuscle::app::serve {

/// Decides when the next update may leave, and how large it should be, from the page's replies. At
/// most two are on their way, so a slow link loses frames and gains no lag. Times are in
/// milliseconds, by any one clock.
class Pacer {
 public:
  explicit Pacer(double most_mbit_per_second);

  /// Empty while two updates are on their way.
  std::optional<double> free_at() const;
  bool is_idle() const { return flying_.empty(); }
  /// The bytes that the link carries in the time of one frame. An update that answers an input
  /// gets less of the bit rate, so that the next can follow sooner.
  size_t budget(bool answers_input = false) const;
  /// The number that the next update must carry.
  uint64_t next_number() const { return next_number_; }

  void note_sent(size_t bytes, double now);
  /// A reply that is not to the oldest update on its way is ignored.
  void note_painted(const Painted& reply, double now);
  /// How long the oldest update has waited for its reply.
  double waiting_ms(double now) const { return is_idle() ? 0 : now - flying_.front().sent_at; }
  /// For a transport that holds replies back for a time, as a busy notebook may: stops waiting for
  /// them after a while. That grows with the silence, since the page may have gone.
  void excuse_replies(double now);

 private:
  struct Flight {
    double bytes;
    double sent_at;
  };

  double frame_ms() const;

  double most_bytes_per_ms_;
  double free_at_ = 0;
  std::deque<Flight> flying_;
  uint64_t next_number_ = 0;
  std::optional<double> round_trip_;  ///< The shortest so far, which is that of an empty link.
  double latest_arrival_ = 0;
  /// Decaying sums over recent updates, whose ratio is the link's rate. It starts at 4 Mbit/s, with
  /// so little weight that the first picture outweighs it.
  double carried_bytes_ = 500;
  double carrying_ms_ = 1;
};

}  // namespace corpuscle::app::serve
