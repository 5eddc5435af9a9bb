#pragma once

#include <memory>

#include "app/serve/messages.hpp"

namespace corpuscle::app::serve {

/// A page's end of the WebSocket, for benchmarks and tests, on one thread.
class PageClient {
 public:
  /// Connects to 127.0.0.1. Throws if the server refuses.
  PageClient(uint16_t port, const std::string& target);
  ~PageClient();

  void send(std::string_view message);
  /// The next message that is not a heartbeat, if one comes within so long.
  std::optional<std::string> receive(double ms);
  /// Empty while the link is open.
  std::optional<int> close_code() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The reply to an update, which took the page so long to show.
std::string painted_message(const Update& update, double ms);
std::string size_message(const PageSize& room);

}  // namespace corpuscle::app::serve
