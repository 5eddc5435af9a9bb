#include "io/imd/connection.hpp"

#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <memory>
#include <thread>

#include "base/assets.hpp"
#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "io/imd/protocol.hpp"

namespace corpuscle::io::imd {
namespace {

constexpr int tick_ms = 50;

bool is_ready(const Descriptor& socket, int events) {
  pollfd wanted{socket.number(), static_cast<short>(events), 0};
  return poll(&wanted, 1, tick_ms) > 0;
}

/// Gives 0, or the code of the failure.
int try_to_connect(const Descriptor& socket, const addrinfo& place, const Progress& progress) {
  constexpr double patience_ms = 10'000;
  if (!socket.is_open()) return errno;
  if (connect(socket.number(), place.ai_addr, place.ai_addrlen) != 0 && errno != EINPROGRESS)
    return errno;
  for (const Stopwatch watch; !is_ready(socket, POLLOUT); progress.check()) {
    if (watch.ms() > patience_ms) return ETIMEDOUT;
  }
  int code = 0;
  socklen_t size = sizeof code;
  getsockopt(socket.number(), SOL_SOCKET, SO_ERROR, &code, &size);
  return code;
}

Descriptor connect_to(const Address& address, const Progress& progress) {
  constexpr double patience_ms = 3000;
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int code =
          getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found))
    fail("its host cannot be found: {}", gai_strerror(code));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> places(found, freeaddrinfo);
  for (const Stopwatch watch;; std::this_thread::sleep_for(std::chrono::milliseconds(tick_ms))) {
    progress.check();
    int code = 0;
    for (const addrinfo* place = found; place != nullptr; place = place->ai_next) {
      Descriptor made(socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
      const int own = try_to_connect(made, *place, progress);
      if (own == 0) return made;
      if (code != ECONNREFUSED) code = own;
    }
    if (code != ECONNREFUSED) fail("it cannot be reached: {}", std::strerror(code));
    if (watch.ms() > patience_ms)
      fail("nothing listens there. Start the job first, with IMD on that port");
  }
}

void tune(const Descriptor& socket) {
  // The guardian's tools expect to wait, so each call here says that it will not.
  fcntl(socket.number(), F_SETFL, 0);
  // Commands leave at once, and a peer that has vanished is noticed within two minutes.
  constexpr std::array<int, 3> options[] = {{IPPROTO_TCP, TCP_NODELAY, 1},
                                            {SOL_SOCKET, SO_KEEPALIVE, 1},
                                            {IPPROTO_TCP, TCP_KEEPIDLE, 30},
                                            {IPPROTO_TCP, TCP_KEEPINTVL, 10}};
  for (const auto& [level, name, value] : options)
    setsockopt(socket.number(), level, name, &value, sizeof value);
}

}  // namespace

Connection::Connection(const Address& address, const Farewell& farewell, const Progress& progress)
    : farewell_file_(memfd_create("imd-farewell", MFD_CLOEXEC)),
      socket_(connect_to(address, progress)) {
  tune(socket_);
  // Go does not wait for the greeting. LAMMPS ends its job if go comes a second late, as over a
  // slow link, or never, as when the user has given up before it accepts.
  send(header(Message::go), farewell);
  start_guardian();
}

Connection::~Connection() {
  const std::scoped_lock lock(mutex_);
  farewell_.first.insert(0, unsent_);
  store_farewell();
}

void Connection::start_guardian() {
  std::array<int, 2> ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  const Descriptor far_end(ends[0]);
  lifeline_ = Descriptor(ends[1]);

  constexpr int first_passed = 3;
  constexpr int first_closed = 6;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  std::vector<Descriptor> copies;  // above the numbers that they get, so that none is overwritten
  for (const int each : {far_end.number(), socket_.number(), farewell_file_.number()}) {
    const int wanted = first_passed + static_cast<int>(copies.size());
    const int copy = copies.emplace_back(fcntl(each, F_DUPFD_CLOEXEC, first_closed)).number();
    posix_spawn_file_actions_adddup2(&actions, copy, wanted);
  }
  for (int each = 0; each < first_passed; ++each)
    posix_spawn_file_actions_addopen(&actions, each, "/dev/null", O_RDWR, 0);
  // The other descriptors are closed one by one, since glibc 2.28 has no action that closes a
  // range.
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    if (const int each = std::stoi(entry.path().filename()); each >= first_closed)
      posix_spawn_file_actions_addclose(&actions, each);
  }
  // In a session of its own, it outlives Ctrl-C and a closed terminal.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  const std::string script(asset("assets/imd/farewell.sh"));
  const char* const arguments[] = {"sh", "-c", script.c_str(), "corpuscle-imd", nullptr};
  const char* const environment[] = {"PATH=/usr/bin:/bin", nullptr};
  pid_t shell = 0;
  const int code = posix_spawn(&shell, "/bin/sh", &actions, &attributes,
                               const_cast<char**>(arguments), const_cast<char**>(environment));
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (code != 0) {
    send(farewell_.last, {});
    fail("the process that guards the connection cannot be started: {}", std::strerror(code));
  }
  while (waitpid(shell, nullptr, 0) < 0 && errno == EINTR) continue;  // it leaves a child behind
}

size_t Connection::read(std::span<char> bytes, const std::function<void(double)>& on_silence) {
  size_t filled = 0;
  for (Stopwatch silence; filled < bytes.size();) {
    const ssize_t count =
        recv(socket_.number(), &bytes[filled], bytes.size() - filled, MSG_DONTWAIT);
    // An engine that ends before it has read all our commands resets the connection.
    if (count == 0 || (count < 0 && errno == ECONNRESET)) break;
    if (count < 0 && errno != EAGAIN) fail("the connection broke: {}", std::strerror(errno));
    std::unique_lock lock(mutex_);
    flush();
    const int events = POLLIN | (unsent_.empty() ? 0 : POLLOUT);
    lock.unlock();
    if (count > 0) {
      filled += count;
      silence.lap_ms();
    } else if (!is_ready(socket_, events)) {
      expect_guardian_idle();
      on_silence(silence.ms() / 1000);
    }
  }
  expect_guardian_idle();
  return filled;
}

void Connection::expect_guardian_idle() const {
  if (char sign = 0; recv(lifeline_.number(), &sign, 1, MSG_PEEK | MSG_DONTWAIT) > 0)
    fail(
        "this program was stopped for some seconds, so the job was let go, and runs on without it");
}

void Connection::send(std::string_view bytes, const Farewell& farewell) {
  const std::scoped_lock lock(mutex_);
  farewell_ = farewell;
  store_farewell();
  unsent_ += bytes;
  flush();
}

bool Connection::is_behind() const {
  const std::scoped_lock lock(mutex_);
  return !unsent_.empty();
}

void Connection::flush() {
  if (unsent_.empty()) return;
  const ssize_t count =
      ::send(socket_.number(), unsent_.data(), unsent_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (count > 0) unsent_.erase(0, count);
  if (count < 0 && errno != EAGAIN) unsent_.clear();  // Reading finds that the link has ended.
}

void Connection::store_farewell() {
  const auto& [first, awaited, last] = farewell_;
  const std::string bytes = text("{} {} {}\n{}{}", first.size(), awaited, last.size(), first, last);
  std::ignore = pwrite(farewell_file_.number(), bytes.data(), bytes.size(), 0);
}

}  // namespace corpuscle::io::imd
