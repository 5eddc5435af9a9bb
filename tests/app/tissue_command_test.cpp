#include "base/strings.hpp"
#include "support/commands.hpp"
#include "support/desktop.hpp"

namespace corpuscle::test {

TEST_CASE_METHOD(CommandFixture, "run saves a tissue, resumes it, and sweeps a parameter",
                 "[commands]") {
  const auto tissue = [&](Words words) {
    words.insert(words.begin(), {"run", "tissue", "--cells", "100", "--model", "bands", "--tension",
                                 "0,0.1;0.1,0", "--division-rate", "0.2"});
    return result_of(words);
  };
  const json whole = tissue({"--steps", "40", "-o", "whole.extxyz", "--log", "whole.csv"});
  tissue({"--steps", "15", "--checkpoint", "a.ckpt", "--log", "parts.csv", "-o", "t.xyz", "--every",
          "10"});
  result_of({"run", "a.ckpt", "--steps", "25", "-o", "parts.extxyz", "--log", "parts.csv"});
  CHECK(scratch.read("parts.extxyz") == scratch.read("whole.extxyz"));
  CHECK(scratch.read("parts.csv") == scratch.read("whole.csv"));
  CHECK(result_of({"info", "t.xyz"})["frames"] == 3);
  CHECK(result_of({"info", "whole.extxyz"})["atoms"] == whole["cells"]);
  result_of({"render", "t.xyz", "--frame", "2", "--size", "64x64", "-o", "t.png"});

  const json swept = tissue({"--steps", "40", "--sweep", "p0=3.6,3.8", "-o", "sweep.csv"});
  CHECK((swept[0]["p0"] == 3.6 && swept[1]["potential_energy"] == whole["potential_energy"]));
  CHECK(split(scratch.read("sweep.csv"), '\n')[2].starts_with("3.8,"));
}

TEST_CASE_METHOD(CommandFixture, "run checks each flag as its own simulation declares it",
                 "[commands]") {
  const auto ends = [&](Words words, int status, const char* cause) {
    words.insert(words.begin(), {"run", "--steps", "0"});
    CHECK(run(words) == status);
    CHECK_THAT(err, ContainsSubstring(cause));
  };
  ends({"tissue", "--model", "plummer"}, 2, "hexagonal");
  ends({"gravity", "--model", "bands"}, 2, "plummer");
  ends({"gravity", "--p0", "3.8"}, 2, "no flag of gravity");
  ends({"tissue", "--sweep", "p0=3.6,-1"}, 2, "p0 must be");
  ends({"tissue", "--sweep", "p0=3.6", "--checkpoint", "a.ckpt"}, 2, "--checkpoint cannot");
  ends({"tissue", "--cells", "12"}, 1, "too few cells");
  ends({"tissue", "--temperature", "0.1"}, 0, "no effect while dynamics is active");
  CHECK(scratch.names().empty());
}

TEST_CASE("In the window, a tissue is tuned by type and by pair, and changed with the brush",
          "[window]") {
  const Scratch folder;
  Desktop desktop(folder, {"demo:sorting", "--set", "sources.0.cells=200", "--set",
                           "layers.0.selection=type 1", "--set", "sources.0.share=0", "--set",
                           "camera.distance=30", "--set", "camera.target=7,7,0"});
  desktop.until("it runs", [](Report& now) { return now["timeline"]["frame"] > 2; });
  desktop.click("sources.0.tension.1.0", {0.9, 0.5});
  desktop.click("sources.0.p0.way");
  desktop.click("sources.0.p0.way.2");
  desktop.click("sources.0.p0.1", {0.1, 0.5});
  Report report = desktop.until("they are set", [](Report& now) {
    return now["sources"][0]["p0"].size() == 2 && now["sources"][0]["p0"][1] < 3.6;
  });
  CHECK(report["sources"][0]["tension"].get<std::string>().starts_with("0,0.2"));
  CHECK(report["controls"].contains("simulation.plots.Border between types"));

  desktop.click("brush.paint");
  desktop.drag(desktop.place("picture", {0.4, 0.5}), desktop.place("picture", {0.6, 0.5}));
  desktop.until("cells are painted as it runs",
                [](Report& now) { return now["layers"][0]["particles"] > 12; });
  desktop.click("simulation.play");
  const int painted = desktop.settle()["layers"][0]["particles"];
  desktop.click("brush.divide");
  desktop.click("picture");
  report = desktop.until("they divide while it is paused",
                         [&](Report& now) { return now["layers"][0]["particles"] > painted; });
  CHECK(report["camera"]["target"] == json{7, 7, 0});

  desktop.press("Escape");
  desktop.drag(desktop.place("picture", {0.4, 0.5}), desktop.place("picture", {0.6, 0.5}));
  report = desktop.settle();
  CHECK((report["camera"]["target"][0] < 6 && report["camera"]["rotation"] == json{0, 0, 0}));
  CHECK(report["notices"].empty());
  CHECK(desktop.quit() == 0);
}

TEST_CASE("In the window, a sheared mesh plots its stress, and saves its exchanges", "[window]") {
  const Scratch folder;
  Desktop desktop(folder,
                  {"vertex", "--set", "sources.0.cells=200", "--set", "sources.0.shear_rate=0.05",
                   "--set", "sources.0.record_exchanges=true"});
  desktop.until("it runs", [](Report& now) { return now["timeline"]["frame"] > 5; });
  desktop.click("simulation.save");
  desktop.click("simulation.save.exchanges");
  desktop.answer_dialog("t1.csv");
  Report report = desktop.until("it is saved", [](Report& now) { return !now["notices"].empty(); });
  CHECK_THAT(report["controls"]["simulation.plots.Shear stress"]["help"],
             ContainsSubstring("against strain"));
  CHECK(split(folder.read("t1.csv"), '\n').size() > 5);
  CHECK(desktop.quit() == 0);
}

TEST_CASE_METHOD(CommandFixture,
                 "Saved tissues of every kind are drawn, and run saves their tables",
                 "[commands]") {
  for (const Words& start : {Words{"tissue", "--wound", "2"}, Words{"tissue", "--strain", "0.3"},
                             Words{"tissue", "--dimensions", "3"}, Words{"vertex"}}) {
    CAPTURE(start);
    Words words{"run"};
    words.insert(words.end(), start.begin(), start.end());
    words.insert(words.end(), {"--cells", "150", "--settle", "0", "--steps", "100", "-o",
                               "a.extxyz", "--relaxation", "fs.csv", "--exchanges", "t1.csv"});
    result_of(words);
    CHECK(scratch.read("fs.csv").starts_with("time,scattering,overlap,chi4,origins\n0.01,0."));
    CHECK(split(scratch.read("t1.csv"), '\n').size() > 3);
    result_of({"render", "a.extxyz", "--size", "64x64", "-o", "a.png"});
  }
  CHECK(run({"run", "md", "--steps", "0", "--exchanges", "t1.csv"}) == 2);
}

}  // namespace corpuscle::test
