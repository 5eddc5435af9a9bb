#pragma once

#include <cmath>
#include <deque>

#include "app/serve/page_client.hpp"
#include "base/stopwatch.hpp"
#include "data/image.hpp"

namespace corpuscle::app {

/// What a RemoteUser adds to loopback.
struct LinkModel {
  double mbit_per_second = INFINITY;
  double round_trip_ms = 0;
};

/// A user at a page of 1920 by 1080 pixels, which decodes and paints every update on one thread.
/// Messages are held back in both directions for as long as the link would take to carry them.
class RemoteUser {
 public:
  struct Measured {
    double pictures_per_second = 0;
    double mbit_per_second = 0;
    /// From each input until a picture that follows it is painted, in the order of the inputs.
    std::vector<double> lags_ms;
  };

  RemoteUser(uint16_t port, const std::string& token, LinkModel link);

  /// With `drags`, it turns the scene with the mouse, in 60 steps a second.
  Measured watch(double ms, bool drags);
  /// Waits until the page has every pixel without loss. Gives how long that took.
  double await_exact();
  const Image& canvas() const { return canvas_; }
  /// The canvas just after the last JPEG before that.
  const Image& moving_canvas() const { return moving_canvas_; }

 private:
  struct Held {
    double until;
    std::string message;
  };

  void send(std::string message);
  void point(int x, bool is_down);
  /// Passes on what the link has carried, after waiting a moment for it.
  void carry();
  void take(const std::string& message, double arrival);

  serve::PageClient client_;
  LinkModel link_;
  Stopwatch clock_;
  std::deque<Held> outgoing_;
  std::deque<Held> incoming_;
  double link_free_at_ = 0;
  std::deque<double> unanswered_;  ///< The times of inputs that no picture has followed yet.
  uint64_t answered_ = 0;
  Image canvas_;
  Image moving_canvas_;
  bool is_exact_ = false;
  size_t pictures_ = 0;
  size_t bytes_ = 0;
  std::vector<double> lags_ms_;
};

}  // namespace corpuscle::app
