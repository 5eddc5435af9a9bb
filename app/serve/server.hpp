#pragma once

#include <memory>

#include "app/serve/inbox.hpp"
#include "app/serve/saved_files.hpp"

namespace corpuscle::app::serve {

constexpr uint16_t usual_port = 8470;

struct ServerOptions {
  /// 0 takes any free one. Without one it is the usual port, or any free one if that is taken.
  std::optional<uint16_t> port;
  std::string proxy;  ///< See Access.
};

/// Serves the page, its WebSocket and its downloads on 127.0.0.1, from a thread of its own.
class Server {
 public:
  /// Throws if the port cannot be had.
  Server(Inbox& inbox, const SavedFiles& saved_files, const ServerOptions& options);
  /// Tells the page that the program has ended.
  ~Server();

  uint16_t port() const;
  const std::string& token() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace corpuscle::app::serve
