#include <algorithm>
#include <filesystem>
#include <thread>

#include "base/strings.hpp"
#include "support/desktop.hpp"

namespace corpuscle::test {
namespace {

size_t covered_pixels(const Image& image) {
  return std::ranges::count_if(image.pixels, [&](Rgba pixel) { return pixel != image.at(0, 0); });
}

void use_dialog(const Desktop& desktop, const std::string& shortcut, const std::string& name) {
  desktop.press(shortcut);
  desktop.answer_dialog(name);
}

}  // namespace

TEST_CASE("The window plays the demo, and its controls change what is drawn", "[window]") {
  const Scratch folder;
  Desktop desktop(folder, {});
  desktop.until("the demo plays", [](Report& now) {
    return now["timeline"]["frame"] > 3 && now["layers"][0]["links"] > 10000;
  });
  desktop.press("Home");
  Report report = desktop.settle();
  CHECK(report["timeline"]["playing"] == false);
  const Image first = desktop.look_at("picture");
  CHECK(covered_pixels(first) > first.pixels.size() / 6);
  for (const auto& [name, control] : report["controls"].items()) {
    INFO(name);
    CHECK((name == "picture" || name.starts_with("menu.") ||
           !control["help"].get<std::string>().empty()));
  }

  desktop.click("timeline.track");
  CHECK(std::abs(desktop.settle()["timeline"]["frame"].get<int>() - 75) <= 1);
  CHECK(difference(first, desktop.look_at("picture")) > 0.05);
  desktop.click("timeline.first");
  desktop.settle();
  CHECK(difference(first, desktop.look_at("picture")) == 0);

  desktop.drag(desktop.place("layers.0.isovalue", {0.3, 0.5}),
               desktop.place("layers.0.isovalue", {0.5, 0.5}));
  CHECK(desktop.settle()["layers"][0]["isovalue"] > 1.5);
  CHECK(covered_pixels(desktop.look_at("picture")) < 0.95 * covered_pixels(first));

  const glm::ivec2 middle = desktop.place("picture");
  desktop.drag(middle, middle + glm::ivec2(150, 0));
  CHECK(desktop.settle()["camera"]["rotation"] != report["camera"]["rotation"]);
  desktop.drag(middle, middle + glm::ivec2(0, 80), 3);
  CHECK(desktop.settle()["camera"]["target"] != report["camera"]["target"]);
  desktop.xdotool({"click", "4"});
  CHECK(desktop.settle()["camera"]["distance"] < report["camera"]["distance"]);
  desktop.press("p");
  CHECK(desktop.settle()["camera"]["projection"] == "orthographic");
  desktop.press("F1");
  desktop.click("help.close");
  CHECK_FALSE(desktop.settle()["controls"].contains("help.close"));

  // An idle window stops drawing.
  desktop.until("it is idle", [&](Report& now) {
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    return desktop.settle()["frames_drawn"] == now["frames_drawn"];
  });
  CHECK(desktop.quit() == 0);
}

TEST_CASE("The window edits layers, survives bad files, and saves what it shows", "[window]") {
  const Scratch folder;
  folder.write("peptide.pdb", peptide_pdb);
  folder.write("broken.gro", "title\n2000000000\n");
  Desktop desktop(folder, {"--set", "timeline.playing=false"});

  use_dialog(desktop, "ctrl+o", "broken.gro");
  Report report =
      desktop.until("it tells of the error", [](Report& now) { return !now["notices"].empty(); });
  CHECK_THAT(report["notices"][0].get<std::string>(), ContainsSubstring("broken.gro, line 2"));
  CHECK(desktop.settle()["layers"][0]["particles"] == 2603);
  desktop.click("notices.0.dismiss");
  CHECK(desktop.settle()["notices"].empty());

  desktop.click("menu.File");
  desktop.click("menu.File.Open...");
  desktop.click("dialog.entries.peptide.pdb");
  desktop.click("dialog.accept");
  desktop.until("the file replaces the demo",
                [](Report& now) { return now["layers"][0]["particles"] == 8; });

  desktop.click("layers.add");
  desktop.click("layers.add.spheres");
  desktop.click("layers.2.selection", {0.9, 0.5});
  desktop.type(" and protien");
  desktop.until("it points at the mistake", [](Report& now) {
    return now["controls"]["layers.2.selection.mistake"]["help"].dump().find("'protien'") !=
           std::string::npos;
  });
  desktop.press("ctrl+a");
  desktop.type("water or ion");
  desktop.press("Return");
  desktop.until("the selection applies", [](Report& now) {
    return now["layers"][2]["selection"] == "water or ion" && now["layers"][2]["particles"] == 2;
  });
  desktop.click("layers.2.colour_by");
  desktop.click("layers.2.colour_by.chain");
  desktop.click("layers.1.remove");
  CHECK(desktop.settle()["layers"][1]["colour_by"] == "chain");

  const Image shown = desktop.look_at("picture");
  use_dialog(desktop, "ctrl+s", "saved");
  desktop.press("F12");
  desktop.until("it has saved",
                [&](Report&) { return std::filesystem::exists(folder.path("corpuscle.png")); });
  CHECK(difference(shown, read_png(folder.path("corpuscle.png"))) == 0);
  const std::string size = text("{}x{}", shown.width, shown.height);
  REQUIRE(Process({program_path(), "render", "saved.toml", "--size", size, "-o", "again.png"},
                  folder.folder())
              .wait() == 0);
  CHECK(difference(shown, read_png(folder.path("again.png"))) < 0.002);
}

TEST_CASE("A key or a click keeps its Ctrl, though Ctrl is let go within the same frame",
          "[window]") {
  const Scratch folder;
  Desktop desktop(folder, {"--set", "timeline.playing=false"});
  const auto with_ctrl = [&](const std::string& press, const std::string& release) {
    desktop.xdotool({"keydown", "ctrl"});
    desktop.xdotool(split(press + " keyup ctrl " + release, ' '), true);
    return desktop.settle();
  };
  CHECK(with_ctrl("keydown o", "keyup o")["controls"].contains("dialog.name"));
  desktop.press("Escape");
  desktop.move(desktop.place("layers.0.isovalue"));
  CHECK(with_ctrl("mousedown 1", "mouseup 1")["typing"] == true);
  desktop.press("Escape");
  CHECK(desktop.quit() == 0);
}

}  // namespace corpuscle::test
