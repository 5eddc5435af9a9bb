#include "support/served.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <regex>

#include "app/serve/patches.hpp"

namespace corpuscle::test {

Connection::Connection(int port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  const timeval hung{300, 0};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &hung, sizeof hung);
  if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    FAIL("Nothing listens on port " << port);
}

Connection::~Connection() {
  close(socket_);
}

void Connection::send(std::string_view bytes) const {
  ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::string Connection::response() const {
  std::string all;
  std::array<char, 1 << 16> piece{};
  while (!all.starts_with("HTTP/1.1 101")) {
    const ssize_t count = read(socket_, piece.data(), piece.size());
    if (count < 0 && errno == EAGAIN)
      FAIL("The server neither answered nor closed the connection.");
    if (count <= 0) break;
    all.append(piece.data(), count);
  }
  return all;
}

Served::Served(const Scratch& folder, const std::vector<std::string>& arguments,
               const std::vector<std::string>& launcher) {
  std::vector<std::string> words{"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY",
                                 "XDG_STATE_HOME=" + folder.path(".state")};
  words.insert(words.end(), launcher.begin(), launcher.end());
  words.insert(words.end(),
               {program_path(), "serve", "--port", "0", "--report", own_.path("report.json")});
  words.insert(words.end(), arguments.begin(), arguments.end());
  program_.emplace(words, folder.folder());
  eventually([&] { return program_->out().ends_with('\n') || program_->has_ended(); });
  const std::string printed = program_->out();
  std::smatch parts;
  INFO(printed << program_->err());
  REQUIRE(std::regex_match(printed, parts,
                           std::regex(R"((http://127\.0\.0\.1:(\d+)/\?token=([0-9a-f]{48}))\n)")));
  url = parts[1];
  port = std::stoi(parts[2]);
  token = parts[3];
}

std::string Served::get(const std::string& target, const std::string& headers) const {
  const Connection connection(port);
  connection.send(text("GET {} HTTP/1.1\r\n{}\r\n", target, headers));
  return connection.response();
}

PlainPage::PlainPage(const Served& served, const std::string& query)
    : PageClient(served.port, "/socket?token=" + served.token + query), served_(served) {
  send(app::serve::size_message({{960, 540}}));
}

void PlainPage::input(const Report& message) {
  send(message.dump());
  ++inputs_;
  is_exact_ = false;
}

void PlainPage::press(const std::string& key, bool ctrl) {
  input({{"type", "key"}, {"name", key}, {"ctrl", ctrl}});
}

void PlainPage::watch_until(const std::function<bool()>& condition) {
  REQUIRE(eventually([&] {
    while (const auto message = receive(0)) {
      const app::serve::Update update = app::serve::unpack(*message);
      app::serve::paint(update, canvas);
      state = update.state.value_or(state);
      is_exact_ = update.is_exact && update.inputs == inputs_;
      send(app::serve::painted_message(update, 0));
    }
    return condition() || close_code();
  }));
  REQUIRE(condition());
}

void PlainPage::settle() {
  const auto catch_up = [&] {
    press("");
    watch_until([&] { return is_exact_; });
  };
  // A frame's report is written after its update has left, but before the next.
  catch_up();
  catch_up();
  served_.until("it has settled", [](Report& now) {
    return now["settled"] == true && now["frames_drawn"] >= now["latest_input"].get<int>() + 3;
  });
  catch_up();
}

int PlainPage::await_close() {
  watch_until([&] { return close_code().has_value(); });
  return *close_code();
}

}  // namespace corpuscle::test
