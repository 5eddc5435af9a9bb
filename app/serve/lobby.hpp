#pragma once

#include <boost/beast/core/tcp_stream.hpp>

#include <deque>
#include <memory>

namespace corpuscle::app::serve {

/// Connections of one kind. One more than it holds closes the oldest, so none can keep others out.
class Lobby {
 public:
  using Stream = std::shared_ptr<boost::beast::tcp_stream>;

  explicit Lobby(size_t room) : room_(room) {}

  void enter(const Stream& stream) {
    std::erase_if(streams_, [](const auto& each) { return each.expired(); });
    if (streams_.size() == room_) {
      streams_.front().lock()->close();
      streams_.pop_front();
    }
    streams_.push_back(stream);
  }
  void leave(const Stream& stream) {
    std::erase_if(streams_, [&](const auto& each) { return each.lock() == stream; });
  }
  void close_all() {
    for (const auto& each : streams_) {
      if (const Stream stream = each.lock()) stream->close();
    }
  }

 private:
  size_t room_;
  std::deque<Stream::weak_type> streams_;
};

}  // namespace corpuscle::app::serve
