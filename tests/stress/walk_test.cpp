// A seeded random walk through the real window. docs/contributing/testing.md says how to make it
// long.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <random>
#include <set>

#include "base/stopwatch.hpp"
#include "base/strings.hpp"
#include "stress/hands.hpp"
#include "support/kept_files.hpp"

namespace corpuscle::test {
namespace {

using Words = std::vector<std::string>;

constexpr glm::ivec2 smallest_window(960, 540);
constexpr glm::ivec2 largest_window(1280, 720);

int64_t from_environment(const char* name, int64_t otherwise) {
  const char* given = std::getenv(name);
  return given == nullptr ? otherwise : parse_integer(given).value();
}

/// Chooses each action by chance, from those that the window offers. The seed fixes the dice, but
/// what is on offer also depends on how far the window's work has got.
class Walk {
 public:
  Walk(Hands& hands, const Scratch& folder, uint64_t seed)
      : hands_(hands), folder_(folder), random_(seed) {}

  void act() {
    if (hands_.sees("export.cancel")) return one_in(6) ? use("export.cancel") : hands_.look();
    if (hands_.sees("dialog.name")) return answer_dialog();
    if (const Words entries = menu_entries(); !entries.empty()) return use(any(entries));
    if (hands_.seen()["typing"] == true) return hands_.enter(any(phrases_));
    if (hands_.sees("task.cancel") && one_in(8)) return use("task.cancel");
    if (!hands_.sees("sources.add") && one_in(3)) return hands_.press("h");
    if (hands_.seen()["sources"].empty() && one_in(2)) return open(any(scenes_));
    // What has just appeared may be a list that the next click elsewhere would close.
    if (const Words fresh = reachable(hands_.new_controls()); !fresh.empty() && !one_in(4))
      return use(any(fresh));

    const std::pair<int, std::function<void()>> actions[] = {
        {100, [&] { use_any(""); }},
        {40, [&] { use_any("layers."); }},
        {25, [&] { use_any("sources."); }},
        {16, [&] { use_any("layers.add"); }},
        {12, [&] { use_any("timeline."); }},
        {20, [&] { use("picture"); }},
        {30, [&] { hands_.turn_wheel({4, hands_.size().y / 2}, between(0, 1) * 9 - 4); }},
        {30, [&] { hands_.press(any(keys_)); }},
        {14, [&] { hands_.press("ctrl+z"); }},
        {6, [&] { hands_.press("ctrl+y"); }},
        {5, [&] { hands_.press(any({"ctrl+s", "ctrl+e", "ctrl+m", "h"})); }},
        {3, [&] { open(any(scenes_)); }},
        {6, [&] { open(any(other_files_)); }},
        {3, [&] { hands_.click(any({"menu.File", "menu.File", "menu.Edit", "menu.View"})); }},
        {3, [&] { resize(); }}};
    std::vector<int> weights;
    for (const auto& each : actions) weights.push_back(each.first);
    actions[std::discrete_distribution<size_t>(weights.begin(), weights.end())(random_)].second();
  }

  /// To the same empty picture each time, with all work ended.
  void return_to_start() {
    empty_the_scene();
    hands_.click("device");
    hands_.resize(smallest_window);
    for (int i = 0; i < 9; ++i) hands_.press("ctrl+minus");
    if (hands_.sees("sidebar.edge")) {
      hands_.drag("sidebar.edge", {0.5, 0.5}, smallest_window / 2);  // a small picture is quick
      hands_.press("h");
    }
    // Messages take their room from the picture, and one may come as work ends. The last is on top.
    wait_until([&] {
      hands_.rest();
      if (hands_.place("picture", {1, 1}).y >= hands_.size().y - 2) return true;
      const std::string cross = text("notices.{}.dismiss", hands_.seen()["notices"].size() - 1);
      if (hands_.sees(cross)) hands_.click(cross);
      return false;
    });
  }

  size_t controls_used() const { return used_.size(); }

 private:
  int between(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }
  bool one_in(int count) { return between(1, count) == 1; }
  std::string any(const Words& words) { return words[between(1, std::ssize(words)) - 1]; }

  Words controls(std::string_view prefix) const {
    Words names;
    for (const auto& [name, control] : hands_.seen()["controls"].items()) {
      if (name.starts_with(prefix)) names.push_back(name);
    }
    return names;
  }

  Words menu_entries() const {
    Words names = controls("menu.");
    std::erase_if(names, [&](const std::string& name) {
      return std::ranges::count(name, '.') < 2 || name == "menu.File.Quit" ||
             hands_.place(name).y >= hands_.size().y;
    });
    return names;
  }

  /// Those that are not scrolled out of the window, or under its menus.
  Words reachable(Words names) const {
    const glm::ivec2 low(0, hands_.place("menu.Help", {1, 1}).y + 4);
    std::erase_if(names, [&](const std::string& name) {
      const glm::ivec2 place = hands_.place(name);
      return name.starts_with("times.") || place != glm::clamp(place, low, hands_.size() - 1);
    });
    return names;
  }

  void use_any(std::string_view prefix) {
    const Words names = reachable(controls(prefix));
    use(names.empty() ? "picture" : any(names));
  }

  glm::vec2 fraction() { return glm::vec2{between(5, 95), between(30, 70)} / 100.0F; }
  /// Half of them are at the window's sides, and none is among its menus.
  glm::ivec2 far_place() {
    const glm::ivec2 last = hands_.size() - 1;
    return {one_in(2) ? between(0, 1) * last.x : between(0, last.x), between(100, last.y)};
  }

  void use(const std::string& name) {
    std::string kind = name;
    std::erase_if(kind, [](char each) { return each >= '0' && each <= '9'; });
    used_.insert(kind);
    if (name == "picture") return use_picture();
    const std::string help = hands_.seen()["controls"][name]["help"];
    const bool is_slider = help.find("Ctrl+click") != std::string::npos;
    if ((is_slider || lower_case(help).find("drag") != std::string::npos) && !one_in(3)) {
      const glm::vec2 from = fraction();
      return hands_.drag(name, from, far_place());
    }
    hands_.click(name, fraction(), 1, is_slider ? "ctrl" : "");
    if (hands_.seen()["typing"] == false ||
        hands_.sees("dialog.name") != name.starts_with("output."))
      return;
    const bool is_number = is_slider || help.find("\nIn ") != std::string::npos ||
                           help.find("\nNo unit") != std::string::npos;
    hands_.enter(any(is_number || one_in(4) ? numbers_ : phrases_));
  }

  void use_picture() {
    const glm::vec2 from = fraction();
    if (one_in(3)) return hands_.click("picture", from, between(1, 2));
    if (one_in(3)) {
      const int notches = one_in(2) ? -1 : 1;
      return hands_.turn_wheel(hands_.place("picture", from), one_in(8) ? 60 * notches : notches);
    }
    const glm::ivec2 to = far_place();
    const int button = one_in(4) ? 3 : 1;
    hands_.drag("picture", from, to, button, any({"", "", "ctrl", "shift"}));
  }

  void resize() {
    hands_.resize(!one_in(4) ? smallest_window
                             : glm::ivec2{between(smallest_window.x, largest_window.x),
                                          between(smallest_window.y, largest_window.y)});
  }

  void name_file(const std::string& name) {
    if (hands_.seen()["typing"] == false || hands_.sees("output.width"))
      hands_.click("dialog.name");
    hands_.enter(folder_.path(name));
    if (hands_.sees("dialog.name")) hands_.press("Return");  // which replaces a file
  }

  void answer_dialog() {
    const std::string help = hands_.seen()["controls"]["dialog.accept"]["help"];
    const bool saves = help.starts_with("Save");
    // A click that was meant for what lay under a dialog may have changed its folder.
    if (saves && std::ranges::count(hands_.new_controls(), "dialog.name") > 0) {
      hands_.click("dialog.name");
      return hands_.enter(folder_.folder());
    }
    if (const Words options = reachable(controls("output.")); !options.empty() && one_in(2))
      return use(any(options));
    if (one_in(5)) return use("dialog.cancel");
    name_file(saves ? "saved" : any(other_files_));
  }

  void open(const std::string& name) {
    hands_.press("ctrl+o");
    if (hands_.sees("dialog.name")) name_file(name);
  }

  /// Closes or cancels whatever is in the way. The limit only ends a walk that has hung.
  void wait_until(const std::function<bool()>& condition) {
    for (const Stopwatch watch;;) {
      if (watch.ms() > 300'000) FAIL("The window does not come to rest. " << hands_.seen().dump());
      if (const Words entries = menu_entries(); !entries.empty()) {
        hands_.click("picture", {0.98, 0.98});
      } else if (hands_.sees("export.cancel") || hands_.sees("dialog.name") ||
                 hands_.seen()["typing"] == true) {
        hands_.press("Escape");
      } else if (condition()) {
        return;
      } else {
        hands_.look();
      }
    }
  }

  void empty_the_scene() {
    wait_until([&] {
      const Report& now = hands_.seen();
      if (now["file_work"] == true) {
        if (hands_.sees("task.cancel")) hands_.click("task.cancel");
        return false;
      }
      if (now["sources"].empty() && now["view"]["shadows"] == 0) return true;
      hands_.click("device");  // which closes any list
      open("empty.toml");
      return false;
    });
  }

  const Words scenes_ = split("molecule.toml gravity.toml tissue.toml md.toml", ' ');
  const Words other_files_ = split(
      "helix.pdb helix.pdb helix.xtc helix.xtc xenon.dx gravity.toml.0.ckpt tissue.toml.0.ckpt "
      "md.toml.0.ckpt broken.gro lost.toml absent.pdb saved.toml saved.extxyz saved.ckpt",
      ' ');
  const Words numbers_ =
      split("0 -1 1 2 3 0.5 0.001 30 1000 16384 1e-9 1e-30 1e9 1e30 -1e30 1e308 nan inf", ' ');
  const Words phrases_ = split(
      "all;none;name CA;index 0;index 0 to 5;x > 0;within 5 of index 0;within 1e30 of all;((;type "
      "1;"
      "not protein;0:2;::-1;5:0;9,9,9;1,2;0,0,0;1e30,0,0;1;0;-1;1e30;nan;solvent;;#ff0000",
      ';');
  const Words keys_ = split(
      "space space space space Left Right Right Home End Up Down f z b r p 1 1 2 3 4 t q l l s k "
      "F1 Escape Escape F12 ctrl+equal ctrl+minus ctrl+minus",
      ' ');

  Hands& hands_;
  const Scratch& folder_;
  std::mt19937_64 random_;
  std::set<std::string> used_;
};

}  // namespace

TEST_CASE("A random walk through the window meets no crash, no OpenGL error and no growth",
          "[window][walk]") {
  const int64_t actions = from_environment("CORPUSCLE_WALK_ACTIONS", 300);
  const int64_t seed = from_environment("CORPUSCLE_WALK_SEED", 1);
  const int64_t legs = std::clamp<int64_t>(actions / 250, 4, 20);
  const Scratch folder;
  unpack_kept_files(folder);
  folder.write("empty.toml", "format = 1\n");
  folder.write("broken.gro", "title\n2000000000\n");
  folder.write("lost.toml", "format = 1\n[[sources]]\nfiles = [\"gone.pdb\"]\n");
  Desktop desktop(folder, {"empty.toml"},
                  {"CORPUSCLE_DEVICE_MIB=512", "sh", "-c", R"(ulimit -f 500000; exec "$@")", "sh"});
  Hands hands(desktop);
  Walk walk(hands, folder, seed);

  const Stopwatch watch;
  std::vector<double> host_mib;
  std::vector<size_t> device_bytes;
  int64_t taken = 0;
  try {
    for (int64_t leg = 0; leg <= legs; ++leg) {
      for (; taken < actions * leg / legs; ++taken) walk.act();
      walk.return_to_start();
      host_mib.push_back(static_cast<double>(desktop.anonymous_bytes() >> 20));
      device_bytes.push_back(hands.seen()["device_bytes"]);
      REQUIRE(device_bytes.back() == device_bytes[0]);
      if (legs > 4)
        std::cout << text("{} actions, {:.0f} s, {} MiB", taken, watch.ms() / 1000, host_mib.back())
                  << '\n'
                  << std::flush;
    }
  } catch (...) {
    std::cerr << text("Seed {} failed after {} actions, which ended:\n{}\n", seed, taken,
                      hands.trail());
    desktop.crash();
    throw;
  }

  // Drivers compile code when it is first needed, so the first half warms up. A leak raises even
  // the lowest of the last readings.
  constexpr double allowance_mib = 32;
  const auto middle = host_mib.begin() + legs / 2;
  const double warm_mib = *std::max_element(host_mib.begin(), middle + 1);
  const double last_mib = *std::min_element(host_mib.end() - 2, host_mib.end());
  CAPTURE(seed, host_mib);
  CHECK(last_mib <= warm_mib + allowance_mib);
  Words observables;
  for (const double each : host_mib) observables.push_back(text("{}", each));
  std::cout << text(
      "Walk: seed {}, {} actions on {} kinds of control in {:.0f} s on {}, {} OpenGL errors. At {} "
      "returns: device {} bytes each time; host {} MiB (resident peak {}).\n",
      seed, taken, walk.controls_used(), watch.ms() / 1000,
      hands.seen()["backend"].get<std::string>(), hands.seen()["opengl_errors"].get<int>(), legs,
      device_bytes.back(), join(observables, " "), hands.peak_bytes() >> 20);
  if (legs > 4)
    std::cout << text("The longest wait, {:.1f} s, was for the last of these:\n{}\n",
                      hands.longest_wait().seconds, hands.longest_wait().trail);
  CHECK(desktop.quit() == 0);
}

}  // namespace corpuscle::test
