#include "io/volume/map_files.hpp"
#include "support/desktop.hpp"

namespace corpuscle::test {

TEST_CASE("In the window, a map is added, averaged, explored and saved", "[window]") {
  const Scratch folder;
  // On the CPU, averaging lasts long enough to be cancelled.
  Desktop desktop(folder, {"demo:protein", "--backend", "cpu", "--set", "timeline.playing=false",
                           "--set", "layers.0.resolution=1.5"});
  desktop.settle();
  desktop.click("layers.add");
  desktop.click("layers.add.ils");
  Report report =
      desktop.until("the map has sites", [](Report& now) { return now["layers"][1]["sites"] > 3; });
  CHECK(report["layers"][0]["opacity"] < 1);
  CHECK(report["layers"][1]["frames"] == 1);
  CHECK_FALSE(report["controls"].contains("layers.1."));  // a fold without a name
  CHECK(desktop.place("layers.1.unit").y < desktop.place("layers.1.Region").y);

  desktop.click("layers.1.unit");
  desktop.click("layers.1.unit.kJ/mol");
  desktop.until("the legend is in kJ/mol", [](Report& now) {
    return now["controls"]["map.legend"]["help"] == "Free energy, kJ/mol: -20 -12.5 -4.99";
  });

  desktop.click("map.average_all");
  desktop.until("frames are added", [](Report& now) { return now["layers"][1]["frames"] > 2; });
  desktop.click("map.cancel");
  report = desktop.settle();
  CHECK(report["layers"][1]["average"] == "running");
  CHECK(report["layers"][1]["frames"] > 2);
  CHECK(report["controls"].contains("map.convergence.plot"));

  desktop.click("map.sites.2.out");
  desktop.until("the path is plotted",
                [](Report& now) { return now["controls"].contains("map.profile.plot"); });
  const double distance = report["camera"]["distance"];
  desktop.click("map.sites.2", {0.02, 0.5});
  desktop.click("layers.1.Region");
  report = desktop.settle();
  const auto target = report["camera"]["target"].get<std::array<double, 3>>();
  CHECK(report["layers"][1]["path_from"] ==
        text("{:.8g},{:.8g},{:.8g}", target[0], target[1], target[2]));
  CHECK(report["camera"]["distance"] < distance / 2);
  for (const auto& [name, control] : report["controls"].items()) {
    if (name.starts_with("layers.") || name.starts_with("map.sites"))
      CHECK(!control["help"].get<std::string>().empty());
  }

  desktop.click("map.save");
  desktop.click("map.save.errors");
  desktop.place("dialog.name");
  desktop.type("errors.cube");
  desktop.press("Return");
  desktop.until("it is saved", [](Report& now) { return !now["notices"].empty(); });
  CHECK(io::read_cube(io::InputFile(folder.path("errors.cube"), Progress()), ignore_warning)
            .lattice.counts.z > 40);

  desktop.move(desktop.place("layers.1.show_region"));
  desktop.xdotool({"click", "--repeat", "2", "5"});  // scrolls what the message hides into view
  desktop.click("layers.1.box.automatic");
  report = desktop.until("the box is fixed",
                         [](Report& now) { return now["controls"].contains("layers.1.box.x"); });
  CHECK(report["layers"][1]["box"].size() == 6);
  CHECK(desktop.quit() == 0);
}

}  // namespace corpuscle::test
