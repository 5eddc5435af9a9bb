#pragma once

#include <boost/asio/awaitable.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>

#include <deque>
#include <memory>

#include "app/serve/inbox.hpp"

namespace corpuscle::app::serve {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;

using Request = http::request<http::empty_body>;

/// Why the server closes a WebSocket. A page connects again after any other code.
enum class Farewell : uint16_t { taken_over = 4000, ended = 4001, refused = 1008 };

/// The WebSocket of one page. Only the server's thread may use it.
class PageLink : public std::enable_shared_from_this<PageLink> {
 public:
  explicit PageLink(asio::ip::tcp::socket socket);

  /// Answers the request for it. Gives whether that succeeded.
  asio::awaitable<bool> accept(const Request& request);
  /// Delivers the page's messages until the link ends or is closed.
  asio::awaitable<void> listen(Inbox& inbox);
  void send(std::string message);
  void close(Farewell why, std::string_view reason = "");

 private:
  asio::awaitable<void> write_all();

  websocket::stream<asio::ip::tcp::socket> socket_;
  asio::steady_timer silence_;  ///< The writer waits on it, and is woken by cancelling it.
  std::deque<std::string> outgoing_;
  bool is_over_ = false;
};

}  // namespace corpuscle::app::serve
