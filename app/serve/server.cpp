#include "app/serve/server.hpp"

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <fcntl.h>

#include <thread>

#include "app/serve/access.hpp"
#include "app/serve/lobby.hpp"
#include "app/serve/page_link.hpp"
#include "base/assets.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"

namespace corpuscle::app::serve {
namespace {

using asio::ip::tcp;

constexpr std::chrono::seconds time_for_request(10);
constexpr std::chrono::seconds time_for_piece_of_response(60);
/// Browsers send the cookies of every server on localhost, whatever its port.
constexpr size_t most_header_bytes = 32 << 10;

/// Without this, the movie encoder, which is a child process, would hold the socket open.
void close_on_exec(int descriptor) {
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

template <class Body>
asio::awaitable<void> respond(beast::tcp_stream& stream, http::response<Body> response) {
  response.set(http::field::cache_control, "no-store");
  response.set("Referrer-Policy", "no-referrer");
  response.set("X-Content-Type-Options", "nosniff");
  response.keep_alive(false);
  response.prepare_payload();
  for (http::response_serializer<Body> pieces(response); !pieces.is_done();) {
    stream.expires_after(time_for_piece_of_response);
    co_await http::async_write_some(stream, pieces);
  }
}

http::response<http::string_body> plain_response(http::status status, const char* words) {
  http::response<http::string_body> response(status, 11, words);
  response.set(http::field::content_type, "text/plain");
  return response;
}

/// One document, whose policy lets it run its own script and reach its own server, and no more.
http::response<http::string_body> page_response() {
  const std::string nonce = new_secret();
  http::response<http::string_body> response(
      http::status::ok, 11,
      text("{0}<style nonce=\"{1}\">\n{2}</style>\n<script type=\"module\" "
           "nonce=\"{1}\">\n{3}{4}{5}</script>\n",
           asset("assets/browser/page.html"), nonce, asset("assets/browser/page.css"),
           asset("assets/browser/input.js"), asset("assets/browser/window.js"),
           asset("assets/browser/page.js")));
  response.set(http::field::content_type, "text/html; charset=utf-8");
  response.set(
      "Content-Security-Policy",
      text("default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'; img-src data:; "
           "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'",
           nonce));
  return response;
}

http::response<http::file_body> file_response(const SavedFiles::Opened& opened) {
  beast::file file;
  file.native_handle(opened.descriptor);
  http::response<http::file_body> response(http::status::ok, 11);
  beast::error_code failure;
  response.body().reset(std::move(file), failure);
  if (failure) throw beast::system_error(failure);
  response.set(http::field::content_type, "application/octet-stream");
  response.set(http::field::content_disposition, attachment_header(opened.name));
  return response;
}

}  // namespace

class Server::Listener {
 public:
  Listener(Inbox& inbox, const SavedFiles& saved_files, const ServerOptions& options)
      : access(options.proxy), inbox_(inbox), saved_files_(saved_files) {
    beast::error_code failure = listen(options.port.value_or(usual_port));
    if (failure && !options.port) failure = listen(0);
    if (failure) {
      fail("Port {} cannot be used: {}. With --port 0, a free one is taken.",
           options.port.value_or(0), failure.message());
    }
    port = acceptor_.local_endpoint().port();
    asio::co_spawn(context_, accept_all(), asio::detached);
    thread_ = std::thread([this] { context_.run(); });
  }

  void stop() {
    context_.stop();
    thread_.join();
    acceptor_.close();
    strangers_.close_all();
    admitted_.close_all();
    if (link_) link_->close(Farewell::ended);
    context_.restart();
    context_.run_for(std::chrono::seconds(1));
  }

  const Access access;
  uint16_t port = 0;

 private:
  beast::error_code listen(uint16_t wanted) {
    try {
      acceptor_ = tcp::acceptor(context_, {asio::ip::address_v4::loopback(), wanted});
    } catch (const beast::system_error& error) {
      return error.code();
    }
    close_on_exec(acceptor_.native_handle());
    return {};
  }

  asio::awaitable<void> accept_all() {
    while (acceptor_.is_open()) {
      auto [failure, socket] = co_await acceptor_.async_accept(asio::as_tuple);
      if (failure) {  // as when the process has no file descriptor left
        asio::steady_timer pause(context_, std::chrono::milliseconds(50));
        co_await pause.async_wait();
        continue;
      }
      close_on_exec(socket.native_handle());
      // What a connection throws ends only that connection.
      asio::co_spawn(context_, answer(std::make_shared<beast::tcp_stream>(std::move(socket))),
                     asio::detached);
    }
  }

  bool admits(const Request& request) const {
    const size_t origins = request.count(http::field::origin);
    return request.count(http::field::host) == 1 && origins <= 1 &&
           access.admits(request.target(), request[http::field::host],
                         origins == 1
                             ? std::optional<std::string_view>(request[http::field::origin])
                             : std::nullopt);
  }

  asio::awaitable<void> answer(Lobby::Stream stream) {
    strangers_.enter(stream);
    stream->socket().set_option(tcp::no_delay(true));
    stream->expires_after(time_for_request);
    beast::flat_buffer buffer;
    http::request_parser<http::empty_body> parser;
    parser.header_limit(most_header_bytes);
    const auto [failure, bytes] =
        co_await http::async_read_header(*stream, buffer, parser, asio::as_tuple);
    const Request& request = parser.get();
    if (failure || !admits(request))
      co_return co_await respond(*stream, plain_response(http::status::forbidden, "Forbidden\n"));
    strangers_.leave(stream);

    const std::string_view target = request.target();
    const std::string_view path = target.substr(0, target.find('?'));
    if (path == "/socket" && websocket::is_upgrade(request))
      co_return co_await serve_socket(std::make_shared<PageLink>(stream->release_socket()),
                                      request);
    admitted_.enter(stream);
    if (request.method() != http::verb::get || (path != "/" && path != "/download"))
      co_return co_await respond(*stream, plain_response(http::status::not_found, "Not found\n"));
    if (path == "/") co_return co_await respond(*stream, page_response());
    if (const auto file = saved_files_.open(parse_integer(query_value(target, "file")).value_or(0)))
      co_return co_await respond(*stream, file_response(*file));
    co_await respond(*stream,
                     plain_response(http::status::not_found,
                                    "This run has saved no such file, or it has changed since.\n"));
  }

  asio::awaitable<void> serve_socket(std::shared_ptr<PageLink> link, const Request& request) {
    if (!co_await link->accept(request)) co_return;
    // A page that comes back by itself, as when a laptop wakes, does not push out a newer one.
    const std::string_view page = query_value(request.target(), "page");
    if (link_ && page != page_ && !query_value(request.target(), "again").empty())
      co_return link->close(Farewell::taken_over);
    if (link_) link_->close(Farewell::taken_over);
    link_ = link;
    page_ = page;
    inbox_.connect([this, weak = std::weak_ptr(link)](std::string message) {
      asio::post(context_, [weak, message = std::move(message)]() mutable {
        if (const auto alive = weak.lock()) alive->send(std::move(message));
      });
    });
    co_await link->listen(inbox_);
    if (link_ != link) co_return;
    link_.reset();
    inbox_.connect(nullptr);
  }

  Inbox& inbox_;
  const SavedFiles& saved_files_;
  asio::io_context context_{1};
  tcp::acceptor acceptor_{context_};
  Lobby strangers_{256};  ///< Those that have not shown the token.
  Lobby admitted_{32};    ///< Those that are being sent the page or a file.
  std::shared_ptr<PageLink> link_;
  std::string page_;  ///< The name that the page of `link_` gave itself.
  std::thread thread_;
};

Server::Server(Inbox& inbox, const SavedFiles& saved_files, const ServerOptions& options)
    : listener_(std::make_unique<Listener>(inbox, saved_files, options)) {}

Server::~Server() {
  try {
    listener_->stop();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): only the farewell is lost
  }
}

uint16_t Server::port() const {
  return listener_->port;
}

const std::string& Server::token() const {
  return listener_->access.token();
}

}  // namespace corpuscle::app::serve
