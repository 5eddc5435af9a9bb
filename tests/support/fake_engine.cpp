#include "support/fake_engine.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>

#include "base/error.hpp"

namespace corpuscle::test {
namespace {

bool is_readable(const io::Descriptor& socket, int ms) {
  pollfd wanted{socket.number(), POLLIN, 0};
  return poll(&wanted, 1, ms) > 0;
}

void await_bytes(const io::Descriptor& socket) {
  if (!is_readable(socket, 120'000)) throw std::logic_error("The client has hung.");
}

}  // namespace

std::string EngineSpeech::header(int32_t type, int32_t length) {
  return EngineSpeech{.order = std::endian::big}.body<int32_t>({type, length});
}

std::string EngineSpeech::greeting() const {
  return header(4, 0).substr(0, 4) + body<int32_t>({version}) +
         (version == 3 ? header(10, 7) + "\1\1\1\1\1\1\1" : "");
}

std::string EngineSpeech::frame(int k, int atoms) const {
  const auto number = static_cast<float>(k);
  const auto vectors = [&](int type, const auto& of) {
    std::vector<float> values;
    for (int i = 0; i < atoms; ++i) {
      const vec3 own = of(static_cast<float>(i));
      values.insert(values.end(), {own.x, own.y, own.z});
    }
    return header(type, atoms) + body(values);
  };
  const std::string energies = header(1, 1) + body<int32_t>({10 * k}) +
                               body<float>({300 + number, -1, -2, -3, -4, 5, 6, 7, 8});
  const std::string positions = vectors(2, [&](float i) { return vec3(number / 4, 3 * i, 1); });
  if (version == 2) return energies + positions;
  return header(12, 1) + body<double>({0.05, k / 2.0}) + body<int64_t>({int64_t{10} * k}) +
         energies + header(13, 1) + body<float>({20, 0, 0, 0, 20, 0, 0, 0, 20}) + positions +
         vectors(14, [](float i) { return vec3(1, 2, i); }) +
         vectors(15, [&](float i) { return vec3(i, -1, number); });
}

FakeEngine::FakeEngine(EngineSpeech speech)
    : EngineSpeech(speech), listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof place;
  auto* generic = reinterpret_cast<sockaddr*>(&place);
  if (bind(listener_.number(), generic, size) != 0 || listen(listener_.number(), 4) != 0 ||
      getsockname(listener_.number(), generic, &size) != 0)
    throw std::logic_error("The engine cannot listen.");
  port_ = ntohs(place.sin_port);
}

std::string FakeEngine::address() const {
  return text("imd://127.0.0.1:{}", port_);
}

bool FakeEngine::has_caller() const {
  return is_readable(listener_, 0);
}

void FakeEngine::accept() {
  await_bytes(listener_);
  client_ = io::Descriptor(accept4(listener_.number(), nullptr, nullptr, SOCK_CLOEXEC));
  const int on = 1;
  setsockopt(client_.number(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

void FakeEngine::start(int atoms, int first) {
  accept();
  send(greeting());
  if (receive().type != 3) throw std::logic_error("The client did not say go.");
  send(frame(first, atoms));
}

void FakeEngine::send(std::string_view bytes) const {
  if (::send(client_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL) != std::ssize(bytes))
    throw std::logic_error("The client closed without a disconnect.");
}

template <class T>
T FakeEngine::take(std::endian stored) const {
  std::array<char, sizeof(T)> bytes{};
  await_bytes(client_);
  if (recv(client_.number(), bytes.data(), bytes.size(), MSG_WAITALL) != std::ssize(bytes))
    return -1;
  if (stored != std::endian::native) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

FakeEngine::Command FakeEngine::receive() const {
  Command command{take<int32_t>(std::endian::big), take<int32_t>(std::endian::big)};
  if (command.type != 6) return command;
  for (int i = 0; i < command.length; ++i) command.atoms.push_back(take<int32_t>(order));
  for (int i = 0; i < command.length; ++i) {
    // Braces read the three in order, which the arguments of a call need not.
    const vec3 force{take<float>(order), take<float>(order), take<float>(order)};
    command.forces.push_back(force);
  }
  return command;
}

std::vector<int> FakeEngine::see_off() {
  std::vector<int> types;
  while (types.empty() || types.back() > 0) types.push_back(receive().type);
  hang_up();
  return types;
}

std::string argon_gro(int atoms) {
  std::string lines = text("Argon\n{}\n", atoms);
  for (int i = 0; i < atoms; ++i) {
    lines += text("{0:5}AR      AR{0:5}{1:8.3f}{2:8.3f}{1:8.3f}{1:8.4f}{1:8.4f}{1:8.4f}\n", i + 1,
                  0.1, 0.3 * (i % 3000));
  }
  return lines + "2 2 2\n";
}

}  // namespace corpuscle::test
