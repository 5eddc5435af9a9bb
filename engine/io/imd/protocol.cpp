#include "io/imd/protocol.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/strings.hpp"
#include "data/topology.hpp"

namespace corpuscle::io::imd {
namespace {

constexpr bool is_little_endian = std::endian::native == std::endian::little;

template <class T>
T swapped(T value) {
  auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
  std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

template <class T>
void append(std::string& bytes, T value, bool swaps) {
  const auto own = std::bit_cast<std::array<char, sizeof value>>(swaps ? swapped(value) : value);
  bytes.append(own.begin(), own.end());
}

struct Header {
  Message type;
  int32_t length;
};

using HeaderBytes = std::array<char, sizeof(Header)>;

Header parse_header(HeaderBytes bytes) {
  const auto stored = std::bit_cast<Header>(bytes);
  return is_little_endian ? Header{swapped(stored.type), swapped(stored.length)} : stored;
}

[[noreturn]] void refuse_torn() {
  fail("the connection closed in the middle of a frame");
}

/// Reads the bodies of messages.
class BodyReader {
 public:
  BodyReader(const Read& read, const Session& session) : read_(read), session_(session) {}

  template <class T>
  void fill(std::span<T> values) const {
    const std::span bytes(reinterpret_cast<char*>(values.data()), values.size_bytes());
    if (read_(bytes, true) < bytes.size()) refuse_torn();
    if (session_.is_swapped) std::ranges::transform(values, values.begin(), swapped<T>);
  }

  template <class T>
  T next() const {
    T value{};
    fill(std::span(&value, 1));
    return value;
  }

  Array<float> vectors(int32_t sent, size_t atoms, double scale) const {
    if (sent <= 0 || std::cmp_greater(sent, max_particles))
      fail("a message states the absurd length of {} atoms", sent);
    if (std::cmp_not_equal(sent, atoms)) throw WrongAtomCount(sent, atoms);
    const auto memory = std::make_shared_for_overwrite<float[]>(3 * atoms);
    const std::span values(memory.get(), 3 * atoms);
    fill(values);
    if (scale != 1) {
      for (float& value : values) value = static_cast<float>(scale * value);
    }
    return {std::shared_ptr<const float>(memory, memory.get()), values.size()};
  }

 private:
  const Read& read_;
  const Session& session_;
};

template <class Values>
void expect_finite(const Values& values, const char* what) {
  // A count, which is vectorised where a search is not.
  if (std::ranges::count_if(values, [](auto value) { return !std::isfinite(value); }) > 0)
    fail("a frame's {} not finite, as after the job has blown up", what);
}

void read_part(const BodyReader& body, Header part, size_t atoms, const Scales& scales,
               Snapshot& snapshot) {
  Snapshot::Head& head = snapshot.head;
  if (part.type == Message::coordinates) {
    snapshot.positions = body.vectors(part.length, atoms, scales.length);
    expect_finite(snapshot.positions.host(), "positions are");
  } else if (part.type == Message::velocities) {
    snapshot.velocities = body.vectors(part.length, atoms, scales.velocity);
  } else if (part.type == Message::forces) {
    snapshot.forces = body.vectors(part.length, atoms, scales.force);
  } else if (part.length != 1) {
    fail("a message of type {} states the absurd length {}, where 1 is due",
         static_cast<int>(part.type), part.length);
  } else if (part.type == Message::energies) {
    head.step = head.step.value_or(body.next<int32_t>());
    body.fill<float>(head.energies.emplace());
  } else if (part.type == Message::time) {
    body.next<double>();  // the time step
    head.time = scales.time * body.next<double>();
    head.step = body.next<int64_t>();
    expect_finite(std::array{*head.time}, "time is");
  } else {
    for (double& value : head.box.emplace()) value = scales.length * body.next<float>();
    expect_finite(*head.box, "cell is");
  }
}

uint32_t read_session_info(const Read& read) {
  struct {
    HeaderBytes header;
    char time, energies, box, coordinates, is_wrapped, velocities, forces;
  } info{};
  if (read(info.header, true) < info.header.size())
    fail("it closed the connection during the IMD handshake");
  const auto [type, length] = parse_header(info.header);
  if (type != Message::session_info) fail("it speaks version 3, but sends no session info");
  constexpr size_t flags = sizeof info - sizeof info.header;
  if (std::cmp_not_equal(length, flags))
    fail("its session info states the absurd length {}, where {} is due", length, flags);
  if (read({reinterpret_cast<char*>(&info) + sizeof info.header, flags}, true) < flags)
    fail("it closed the connection during the IMD handshake");
  if (info.coordinates == 0) fail("it sends no coordinates. Turn them on in the job's input");
  const auto bit = [](char flag, Message part) { return flag != 0 ? Session::bit(part) : 0; };
  return bit(1, Message::coordinates) | bit(info.time, Message::time) |
         bit(info.energies, Message::energies) | bit(info.box, Message::box) |
         bit(info.velocities, Message::velocities) | bit(info.forces, Message::forces);
}

}  // namespace

WrongAtomCount::WrongAtomCount(size_t sent, size_t expected)
    : Error(
          text("it sends {}, where {} are expected", counted(sent, "atom"), with_commas(expected))),
      sent_(sent) {}

Session read_greeting(const Read& read) {
  HeaderBytes bytes{};
  const size_t count = read(bytes, true);
  if (count == 0) {
    fail(
        "it closed the connection without a greeting (the IMD handshake), as a tunnel does when "
        "nothing listens at its "
        "far end");
  }
  if (count < bytes.size() || parse_header(bytes).type != Message::handshake)
    fail("it does not speak IMD: it began with {}", excerpt({bytes.data(), count}));
  // The version alone is in the engine's byte order, which it so reveals.
  const auto stored = std::bit_cast<std::array<uint32_t, 2>>(bytes)[1];
  const uint32_t version = std::min(stored, swapped(stored));
  if (version != 2 && version != 3)
    fail("it speaks version {} of IMD, and only 2 and 3 are known", version);
  return {static_cast<int>(version), version != stored,
          version == 3 ? read_session_info(read) : Session::bit(Message::coordinates)};
}

std::optional<Snapshot> read_snapshot(const Read& read, const Session& session, size_t atoms,
                                      const Scales& scales) {
  const BodyReader body(read, session);
  Snapshot snapshot;
  for (uint32_t missing = session.parts; missing != 0;) {
    HeaderBytes bytes{};
    const bool has_begun = missing != session.parts;
    const size_t count = read(std::span(bytes).first(1), has_begun);
    if (count == 0 && !has_begun) return std::nullopt;
    if (count == 0 || read(std::span(bytes).subspan(1), true) < bytes.size() - 1) refuse_torn();
    const Header part = parse_header(bytes);
    if (part.type == Message::disconnect && !has_begun) return std::nullopt;
    const bool is_known = part.type >= Message::disconnect && part.type <= Message::wait;
    // Version 2 sends energies whenever it likes, and the latest go with the next coordinates.
    if (session.version == 2 && part.type == Message::energies) {
      snapshot.head.step.reset();
    } else if (is_known && (missing & Session::bit(part.type)) != 0) {
      missing &= ~Session::bit(part.type);
    } else {
      fail("it sent a message of type {}, which is not allowed at that point in version {} of IMD",
           static_cast<int>(part.type), session.version);
    }
    read_part(body, part, atoms, scales, snapshot);
  }
  return snapshot;
}

std::string header(Message type, int32_t length) {
  std::string bytes;
  append(bytes, type, is_little_endian);
  append(bytes, length, is_little_endian);
  return bytes;
}

std::string forces_message(const Session& session, std::span<const uint32_t> atoms,
                           std::span<const vec3> forces) {
  std::string bytes = header(Message::applied_forces, static_cast<int32_t>(atoms.size()));
  for (const uint32_t atom : atoms) append(bytes, atom, session.is_swapped);
  for (const vec3 force : forces) {
    for (int axis = 0; axis < 3; ++axis) append(bytes, force[axis], session.is_swapped);
  }
  return bytes;
}

}  // namespace corpuscle::io::imd
