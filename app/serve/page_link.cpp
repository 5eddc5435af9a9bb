#include "app/serve/page_link.hpp"

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>

#include "base/error.hpp"

namespace corpuscle::app::serve {
namespace {

/// A page that answers no ping for so long has gone.
constexpr std::chrono::seconds longest_silence(30);
/// A script cannot see pings, so an empty message at this interval shows it that the link lives.
constexpr std::chrono::seconds heartbeat(3);
/// The pacer sends two at most, unless a page replies to updates that it has not read.
constexpr size_t most_outgoing = 8;

}  // namespace

PageLink::PageLink(asio::ip::tcp::socket socket)
    : socket_(std::move(socket)), silence_(socket_.get_executor()) {
  socket_.set_option(
      websocket::stream_base::timeout{std::chrono::seconds(5), longest_silence, true});
  socket_.read_message_max(most_message_bytes);
  socket_.auto_fragment(false);
  socket_.binary(true);
}

asio::awaitable<bool> PageLink::accept(const Request& request) {
  const auto [failure] = co_await socket_.async_accept(request, asio::as_tuple);
  co_return !failure;
}

asio::awaitable<void> PageLink::listen(Inbox& inbox) {
  asio::co_spawn(socket_.get_executor(), write_all(),
                 [self = shared_from_this()](const std::exception_ptr&) {});
  for (beast::flat_buffer buffer; !is_over_; buffer.clear()) {
    const auto [failure, bytes] = co_await socket_.async_read(buffer, asio::as_tuple);
    if (failure || is_over_) break;
    try {
      inbox.deliver({static_cast<const char*>(buffer.data().data()), bytes});
    } catch (const Error& error) {
      close(Farewell::refused, error.what());
    }
  }
  is_over_ = true;
  silence_.cancel();
}

asio::awaitable<void> PageLink::write_all() {
  while (!is_over_) {
    if (outgoing_.empty()) {
      silence_.expires_after(heartbeat);
      const auto [is_woken] = co_await silence_.async_wait(asio::as_tuple);
      if (!is_woken) outgoing_.emplace_back();
    } else {
      co_await socket_.async_write(asio::buffer(outgoing_.front()));
      outgoing_.pop_front();
    }
  }
}

void PageLink::send(std::string message) {
  if (outgoing_.size() >= most_outgoing) return close(Farewell::refused, "The page does not read.");
  outgoing_.push_back(std::move(message));
  silence_.cancel();
}

void PageLink::close(Farewell why, std::string_view reason) {
  if (std::exchange(is_over_, true)) return;
  silence_.cancel();
  websocket::close_reason farewell(static_cast<uint16_t>(why));
  farewell.reason.assign(reason.substr(0, farewell.reason.max_size()));
  socket_.async_close(farewell, [self = shared_from_this()](const beast::error_code&) {});
}

}  // namespace corpuscle::app::serve
