#include "io/imd/client.hpp"

#include <algorithm>
#include <fstream>

#include "base/strings.hpp"
#include "io/stream/user_state.hpp"

namespace corpuscle::io::imd {

Client::Client(Options options, const Progress& progress)
    : options_(std::move(options)),
      progress_(progress),
      rate_file_(user_state_folder() / "imd" /
                 text("{}-{}", options_.address.host, options_.address.port)),
      connection_(options_.address, {.last = header(Message::disconnect)}, progress) {
  size_t greeted = 0;
  session_ = read_greeting([&](std::span<char> bytes, bool /*is_due*/) {
    const size_t count = connection_.read(bytes, [&](double seconds) {
      progress_.check();
      if (seconds < options_.timeout) return;
      fail(
          "it has not greeted as IMD does within {:g} s. The port may belong to another program, "
          "or the job may have another client or not have begun its run. Raise timeout to wait "
          "longer",
          options_.timeout);
    });
    // A handshake starts with a zero, and a stranger that has spoken needs no farewell.
    if (std::exchange(greeted, greeted + count) == 0 && (count == 0 || bytes[0] != 0))
      connection_.send("", {});
    return count;
  });
  if (session_.version == 2) rate_file_ += "-version-2";
}

bool Client::must_be_silenced() const {
  return session_.version == 3 ? !session_.promises(Message::energies)
                               : frames_ > 0 && !sends_energies_;
}

size_t Client::read(std::span<char> bytes, bool is_due) {
  progress_.check();
  const Stopwatch watch;
  const size_t count = connection_.read(bytes, [&](double seconds) {
    progress_.check();
    if (!is_due) return note_silence(seconds);
    if (seconds > options_.timeout)
      fail("it has stalled for {:g} s in the middle of a frame", options_.timeout);
  });
  if (is_due) receiving_ms_ += watch.ms();
  if (count < bytes.size()) {
    const std::scoped_lock lock(mutex_);
    has_ended_ = true;
    send("");
    std::error_code absent;
    if (must_be_silenced() && rate_file_.is_absolute()) std::filesystem::remove(rate_file_, absent);
  }
  return count;
}

void Client::note_silence(double seconds) {
  constexpr double waking_seconds = 2;
  std::unique_lock lock(mutex_);
  const bool may_be_silenced =
      (session_.version == 2 || must_be_silenced()) && frames_ == 0 && !is_rate_set_;
  const bool is_expected = is_paused_;
  lock.unlock();
  const std::string name = options_.address.name();
  int32_t earlier = 0;
  if (may_be_silenced && seconds > waking_seconds && rate_file_.is_absolute() &&
      std::ifstream(rate_file_) >> earlier && earlier > 0) {
    set_rate(earlier);
    options_.warn(
        text("{}: the job is asked again for a frame every {}, since the last connection left it "
             "sending none.",
             name, counted(earlier, "step")));
  } else if (seconds > options_.timeout && !is_expected &&
             !std::exchange(has_noted_silence_, true)) {
    options_.warn(text("{}: no frame has come for {:g} s, and Corpuscle is still waiting.{}", name,
                       options_.timeout,
                       may_be_silenced ? " A job that was watched from another machine sends none "
                                         "until it is given a rate."
                                       : ""));
  }
}

std::optional<Snapshot> Client::next(const Scales& scales) {
  constexpr double link_check_ms = 5000;
  std::optional<Snapshot> snapshot =
      read_snapshot([this](std::span<char> bytes, bool is_due) { return read(bytes, is_due); },
                    session_, options_.atoms, scales);
  if (snapshot) note_frame(snapshot->head);
  if (since_link_check_.ms() > link_check_ms &&
      std::exchange(receiving_ms_, 0) > 0.8 * since_link_check_.lap_ms() &&
      !std::exchange(has_noted_slow_link_, true)) {
    options_.warn(
        text("{}: frames fill the network link, which slows the job down. Raise the source's rate, "
             "which "
             "is the number of steps between frames.",
             options_.address.name()));
  }
  return snapshot;
}

void Client::note_frame(const Snapshot::Head& head) {
  constexpr int32_t usual_rate = 100;
  const std::scoped_lock lock(mutex_);
  const bool starts_energies = head.energies && !std::exchange(sends_energies_, true);
  const std::optional<int64_t> before = std::exchange(latest_step_, head.step);
  const auto is_rate = [](double steps) { return steps >= 1 && steps < INT32_MAX; };
  const auto step = static_cast<double>(head.step.value_or(0));
  // Only the first gap is taken, as a later one may span a pause in the job's input.
  if (!is_rate_set_ && frames_ == 1 && before && is_rate(step - static_cast<double>(*before)))
    keep_rate(static_cast<int32_t>(*head.step - *before));
  if (frames_++ > 0 && !starts_energies) return;
  if (is_rate_set_) {
    keep_rate(rate_);
  } else if (must_be_silenced()) {
    keep_state(rate_file_, std::to_string(is_rate(step) ? std::min<int64_t>(*head.step, usual_rate)
                                                        : usual_rate));
  }
  send("");
}

void Client::keep_rate(int32_t steps) {
  rate_ = steps;
  if (must_be_silenced()) keep_state(rate_file_, std::to_string(steps));
}

std::string Client::zero_forces() const {
  return pulled_.empty() ? ""
                         : forces_message(session_, pulled_, std::vector(pulled_.size(), vec3(0)));
}

void Client::send(std::string_view bytes) {
  if (has_ended_) return connection_.send("", {});
  Farewell farewell{zero_forces()};
  if (is_paused_)
    farewell.first += header(session_.version == 2 ? Message::pause : Message::resume);
  // GROMACS takes new forces only as it sends a frame, and keeps the old ones if we leave before.
  if (has_pulled_ && sends_energies_) farewell.awaited = 2 * options_.atoms * sizeof(vec3) + 128;
  // A job that has given us nothing is left as it was, which may be waiting for its client.
  if (frames_ > 0 || is_rate_set_) {
    if (session_.version == 3) farewell.last = header(Message::wait, 0);
    if (must_be_silenced()) farewell.last += header(Message::rate, INT32_MAX);
  }
  farewell.last += header(Message::disconnect);
  connection_.send(bytes, farewell);
}

void Client::set_paused(bool is_paused) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(is_paused_, is_paused) == is_paused) return;
  send(header(is_paused || session_.version == 2 ? Message::pause : Message::resume));
}

bool Client::is_paused() const {
  const std::scoped_lock lock(mutex_);
  return is_paused_;
}

void Client::set_rate(int32_t steps) {
  const std::scoped_lock lock(mutex_);
  is_rate_set_ = true;
  keep_rate(steps);
  send(header(Message::rate, steps));
}

int32_t Client::rate() const {
  const std::scoped_lock lock(mutex_);
  return rate_;
}

void Client::apply_forces(std::span<const uint32_t> atoms, std::span<const vec3> forces) {
  if (std::ranges::adjacent_find(atoms, std::greater_equal()) != atoms.end() ||
      (!atoms.empty() && atoms.back() >= options_.atoms) || forces.size() != atoms.size())
    fail("a force was given for an atom that the job does not send");
  if (!std::ranges::all_of(forces, [](vec3 force) { return std::isfinite(glm::length(force)); }))
    fail("a force to apply is not finite");
  const std::scoped_lock lock(mutex_);
  const bool are_same = std::ranges::equal(atoms, pulled_);
  if (are_same && (atoms.empty() || connection_.is_behind())) return;
  // NAMD keeps the force on any atom that a message leaves out.
  std::string bytes = are_same ? "" : zero_forces();
  if (!atoms.empty()) bytes += forces_message(session_, atoms, forces);
  pulled_.assign(atoms.begin(), atoms.end());
  has_pulled_ = true;
  send(bytes);
}

void Client::kill() {
  set_paused(false);  // GROMACS would stay paused
  const std::scoped_lock lock(mutex_);
  send(header(Message::kill));
}

}  // namespace corpuscle::io::imd
