#include "app/serve/page_client.hpp"

#include "app/serve/page_link.hpp"
#include "base/error.hpp"

namespace corpuscle::app::serve {

struct PageClient::State {
  void read_on() {
    socket.async_read(buffer, [this](const beast::error_code& failure, size_t bytes) {
      is_closed = failure.failed();
      if (is_closed) return;
      if (bytes > 0) received.push_back(beast::buffers_to_string(buffer.data()));
      buffer.clear();
      read_on();
    });
  }

  asio::io_context context{1};
  websocket::stream<asio::ip::tcp::socket> socket{context};
  beast::flat_buffer buffer;
  std::deque<std::string> received;
  bool is_closed = false;
};

PageClient::PageClient(uint16_t port, const std::string& target)
    : state_(std::make_unique<State>()) {
  state_->socket.next_layer().connect({asio::ip::address_v4::loopback(), port});
  state_->socket.next_layer().set_option(asio::ip::tcp::no_delay(true));
  state_->socket.handshake(text("127.0.0.1:{}", port), target);
  state_->read_on();
}

PageClient::~PageClient() = default;

void PageClient::send(std::string_view message) {
  if (state_->is_closed) return;
  bool is_sent = false;
  state_->socket.async_write(asio::buffer(message),
                             [&](const beast::error_code&, size_t) { is_sent = true; });
  while (!is_sent) state_->context.run_one();
}

std::optional<std::string> PageClient::receive(double ms) {
  const auto end =
      std::chrono::steady_clock::now() + std::chrono::microseconds(static_cast<int64_t>(1000 * ms));
  state_->context.poll();
  while (state_->received.empty() && state_->context.run_one_until(end) > 0) continue;
  if (state_->received.empty()) return std::nullopt;
  std::string message = std::move(state_->received.front());
  state_->received.pop_front();
  return message;
}

std::optional<int> PageClient::close_code() const {
  return state_->is_closed ? std::optional<int>(state_->socket.reason().code) : std::nullopt;
}

std::string painted_message(const Update& update, double ms) {
  return text(R"({{"type": "painted", "number": {}, "ms": {}}})", update.number, ms);
}

std::string size_message(const PageSize& room) {
  return text(R"({{"type": "size", "width": {}, "height": {}, "density": {}}})", room.pixels.x,
              room.pixels.y, room.density);
}

}  // namespace corpuscle::app::serve
