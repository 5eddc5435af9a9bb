#include "stress/hands.hpp"

#include <algorithm>

#include "base/stopwatch.hpp"
#include "base/strings.hpp"

namespace corpuscle::test {
namespace {

std::string move_to(glm::ivec2 place) {
  return text("mousemove {} {}", place.x, place.y);
}

std::string holding(const std::string& key, const std::string& script) {
  return key.empty() ? script
                     : text("keydown --delay 0 {0}\n{1}\nkeyup --delay 0 {0}", key, script);
}

std::string stroke(const std::string& keys) {
  return "key --delay 0 " + keys;
}

std::string clicks(int button, int times) {
  return join(std::vector(times, text("mousedown {0} mouseup {0}", button)), "\n");
}

}  // namespace

Hands::Hands(Desktop& desktop)
    : desktop_(desktop),
      seen_(desktop.until("it has started", [](Report&) { return true; })),
      pointer_(seen_["pointer"][0], seen_["pointer"][1]) {}

glm::ivec2 Hands::place(const std::string& control, glm::vec2 fraction) const {
  const auto box = seen_["controls"].at(control)["box"].get<std::array<float, 4>>();
  return glm::mix(glm::vec2(box[0], box[1]), glm::vec2(box[2], box[3]), fraction);
}

std::string Hands::trail() const {
  return join(std::vector(trail_.begin(), trail_.end()), "\n");
}

void Hands::perform(const std::string& what, const std::string& script,
                    const std::vector<glm::ivec2>& path) {
  constexpr size_t trail_length = 60;
  constexpr size_t most_bytes = size_t{6} << 30;
  trail_.push_back(what);
  if (trail_.size() > trail_length) trail_.pop_front();

  const glm::ivec2 last = glm::clamp(path.empty() ? pointer_ : path.back(), {2, 2}, size() - 3);
  for (const glm::ivec2 step : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
    // So that it does not wander off while keys are pressed, odd places step back.
    const glm::ivec2 end = last + (last.x % 2 == 0 ? step : -step);
    if (end == pointer_ || std::ranges::count(path, end) > 0) continue;
    pointer_ = end;
    break;
  }
  const Stopwatch watch;
  desktop_.send(script.empty() ? move_to(pointer_) : script + "\n" + move_to(pointer_));
  Report now = desktop_.until("it has taken the input", [&](Report& report) {
    peak_bytes_ = std::max(peak_bytes_, desktop_.resident_bytes());
    return peak_bytes_ > most_bytes || report["pointer"] == Report{pointer_.x, pointer_.y};
  });
  if (const double seconds = watch.ms() / 1000; seconds > longest_wait_.seconds)
    longest_wait_ = {seconds, trail()};
  if (peak_bytes_ > most_bytes) FAIL("The window holds " << size_in_words(peak_bytes_));
  if (now["opengl_errors"] != 0) FAIL("OpenGL has met an error. " << now["notices"].dump());
  new_controls_.clear();
  for (const auto& [name, control] : now["controls"].items()) {
    if (!sees(name)) new_controls_.push_back(name);
  }
  seen_ = std::move(now);
}

void Hands::click(const std::string& control, glm::vec2 fraction, int times,
                  const std::string& held) {
  const glm::ivec2 where = glm::clamp(place(control, fraction), {0, 0}, size() - 1);
  perform(
      text("{} {}click {} at {}, {}", held, times > 1 ? "double-" : "", control, where.x, where.y),
      move_to(where) + "\n" + holding(held, clicks(1, times)), {where});
}

void Hands::drag(const std::string& control, glm::vec2 from, glm::ivec2 to, int button,
                 const std::string& held) {
  const glm::ivec2 start = glm::clamp(place(control, from), {0, 0}, size() - 1);
  perform(text("{} drag {} from {}, {} to {}, {} with button {}", held, control, start.x, start.y,
               to.x, to.y, button),
          move_to(start) + "\n" +
              holding(held, text("mousedown {0} {1} mouseup {0}", button, move_to(to))),
          {start, to});
}

void Hands::turn_wheel(glm::ivec2 where, int notches) {
  perform(text("turn the wheel by {} at {}, {}", notches, where.x, where.y),
          move_to(where) + "\n" + clicks(notches > 0 ? 5 : 4, std::abs(notches)), {where});
}

void Hands::press(const std::string& keys) {
  perform("press " + keys, stroke(keys));
}

void Hands::enter(const std::string& words) {
  perform("enter " + words,
          text("{}\nkey --delay 0 BackSpace\n{}key --delay 0 Return", stroke("ctrl+a"),
               words.empty() ? "" : text("type --delay 0 -- \"{}\"\n", words)));
}

void Hands::resize(glm::ivec2 size) {
  // The window hears nothing of a pointer outside it.
  const glm::ivec2 within = glm::min(pointer_, size - 8);
  perform(text("resize to {} x {}", size.x, size.y), "", {within});
  desktop_.resize(size);
  look();
}

void Hands::rest() {
  desktop_.settle();
  look();
}

void Hands::look() {
  perform("look", "");
}

}  // namespace corpuscle::test
