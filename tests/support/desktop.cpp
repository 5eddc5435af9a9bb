#include "support/desktop.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <thread>

#include "base/strings.hpp"

namespace corpuscle::test {
namespace {

constexpr glm::ivec2 screen(1280, 720);

}  // namespace

Desktop::Desktop(const Scratch& folder, const std::vector<std::string>& arguments,
                 const std::vector<std::string>& launcher) {
  if (!is_installed("Xvfb") || !is_installed("xdotool")) {
    SKIP("Xvfb and xdotool are needed to test the window.");
  }
  server_.emplace(
      std::vector<std::string>{"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-fbdir",
                               own_.folder(), "-screen", "0", text("{}x{}x24", screen.x, screen.y)},
      "/");
  REQUIRE(eventually([&] { return server_->out().ends_with('\n'); }));
  display_ = text("DISPLAY=:{}", trim(server_->out()));
  std::vector<std::string> words{"-u",
                                 "WAYLAND_DISPLAY",
                                 "XDG_SESSION_TYPE=x11",
                                 "XDG_STATE_HOME=" + folder.path(".state"),
                                 display_,
                                 program_path(),
                                 "--size",
                                 text("{}x{}", screen.x, screen.y),
                                 "--report",
                                 own_.path("report.json")};
  words.insert(std::ranges::find(words, program_path()), launcher.begin(), launcher.end());
  words.insert(words.end(), arguments.begin(), arguments.end());
  program_.emplace(words, folder.folder());
  move(place("picture"));  // without a window manager, keys go to the window under the pointer
}

Desktop::~Desktop() {
  program_.reset();  // before its screen goes
}

void Desktop::xdotool(std::vector<std::string> words, bool as_burst) const {
  const int before = report()["latest_input"];
  words.insert(words.begin(), {display_, "xdotool"});
  if (as_burst) program_->signal(SIGSTOP);
  const int status = Process(words, "/").wait();
  if (as_burst) program_->signal(SIGCONT);
  REQUIRE(status == 0);
  until("it takes the input", [&](Report& now) {
    return now["latest_input"] > before &&
           now["frames_drawn"] >= now["latest_input"].get<int>() + 3;
  });
}

void Desktop::send(const std::string& lines) {
  if (!typist_) {
    REQUIRE(mkfifo(own_.path("script").c_str(), 0600) == 0);
    typist_.emplace(std::vector<std::string>{display_, "xdotool", own_.path("script")}, "/");
    script_.open(own_.path("script"));
  }
  if (typist_->has_ended()) FAIL("xdotool has ended: " << typist_->err());
  script_ << lines << '\n' << std::flush;
}

void Desktop::resize(glm::ivec2 size) {
  if (window_id_.empty()) {
    Process search(
        {display_, "xdotool", "search", "--onlyvisible", "--classname", "corpuscle|Corpuscle"},
        "/");
    REQUIRE(search.wait() == 0);
    window_id_ = trim(search.out());
  }
  send(text("windowsize {} {} {}", window_id_, size.x, size.y));
  until("it has its new size", [&](Report& now) { return now["size"] == Report{size.x, size.y}; });
}

void Desktop::move(glm::ivec2 to) const {
  xdotool({"mousemove", std::to_string(to.x + 1), std::to_string(to.y), "mousemove",
           std::to_string(to.x), std::to_string(to.y)});
}

void Desktop::click(const std::string& control, glm::vec2 fraction) const {
  // A control that has just appeared moves for a frame or two.
  for (glm::ivec2 pointer(-1); pointer != place(control, fraction);)
    move(pointer = place(control, fraction));
  xdotool({"click", "1"});
}

void Desktop::drag(glm::ivec2 from, glm::ivec2 to, int button) const {
  move(from);
  xdotool({"mousedown", std::to_string(button)});
  move(to);
  xdotool({"mouseup", std::to_string(button)});
}

void Desktop::press(const std::string& keys) const {
  xdotool({"key", keys});
}

int Desktop::quit() {
  Process({display_, "xdotool", "key", "ctrl+q"}, "/").wait();
  Report latest;
  REQUIRE(eventually([&] {
    latest = report();
    return program_->has_ended() ||
           (latest.is_object() && latest["controls"].contains("quit.discard"));
  }));
  // A new panel finds its size and place in its first frames, so a click may miss.
  while (!program_->has_ended()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    if (latest = report(); !latest.is_object() || !latest["controls"].contains("quit.discard"))
      continue;
    const std::array<int, 4> box = latest["controls"]["quit.discard"]["box"];
    Process({display_, "xdotool", "mousemove", std::to_string((box[0] + box[2]) / 2),
             std::to_string((box[1] + box[3]) / 2), "click", "1"},
            "/")
        .wait();
  }
  return program_->wait();
}

int Desktop::end_with(const std::string& keys) {
  Process({display_, "xdotool", "key", keys}, "/").wait();
  REQUIRE(eventually([&] { return program_->has_ended(); }));
  return program_->wait();
}

int Desktop::end_by(int signal) {
  program_->signal(signal);
  return program_->wait();
}

void Desktop::crash() const {
  program_->signal(SIGKILL);
}

void Desktop::type(const std::string& words) const {
  xdotool({"type", words});
}

void Desktop::enter(const std::string& control, const std::string& words) const {
  click(control, {0.9, 0.5});
  press("ctrl+a");
  type(words);
  press("Return");
}

void Desktop::set_slider(const std::string& control, const std::string& value) const {
  xdotool({"keydown", "ctrl"});
  click(control);
  xdotool({"keyup", "ctrl"});
  for (const char digit : value) type({digit});
  press("Return");
}

void Desktop::answer_dialog(const std::string& name) const {
  enter("dialog.name", name);
  until("the dialog closes", [](Report& now) { return !now["controls"].contains("dialog.name"); });
}

Image Desktop::look_at(const std::string& control) const {
  move(place("menu.Help", {3, 0.5}));  // where it raises no tooltip, and hides nothing
  const glm::ivec2 low = place(control, {0, 0});
  const glm::ivec2 size = place(control, {1, 1}) - low;
  const std::string dump = own_.read("Xvfb_screen0");
  const char* pixels = dump.data() + dump.size() - sizeof(uint32_t) * screen.x * screen.y;
  Image image{size.x, size.y, {}};
  for (int y = low.y; y < low.y + size.y; ++y) {
    for (int x = low.x; x < low.x + size.x; ++x) {
      uint32_t hex = 0;
      std::memcpy(&hex, pixels + sizeof hex * (y * screen.x + x), sizeof hex);
      image.pixels.push_back(from_hex(hex & 0xffffff));
    }
  }
  return image;
}

}  // namespace corpuscle::test
