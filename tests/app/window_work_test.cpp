// The real window loses no run: to a reset, a restart, the brush, quitting, a signal or a crash.
#include <catch2/generators/catch_generators.hpp>

#include <csignal>
#include <filesystem>

#include "base/strings.hpp"
#include "support/commands.hpp"
#include "support/desktop.hpp"

namespace corpuscle::test {
namespace {

/// Lets the first simulation take some frames, and gives the observables of all once they rest.
json run_and_pause(const Desktop& desktop, int frames = 4) {
  const int first = desktop.until(
      "it is open", [](Report& now) { return !now["runs"].empty(); })["timeline"]["frame"];
  desktop.click("simulation.play");
  desktop.until("it runs", [&](Report& now) { return now["timeline"]["frame"] > first + frames; });
  desktop.click("simulation.play");
  return desktop.settle()["runs"];
}

void await_runs(const Desktop& desktop, const json& runs) {
  desktop.until("the runs are " + runs.dump(), [&](Report& now) { return now["runs"] == runs; });
  CHECK(desktop.settle()["runs"] == runs);
}

Words paused(Words words) {
  words.insert(words.end(), {"--set", "timeline.playing=false"});
  return words;
}

}  // namespace

TEST_CASE("Undo brings a run back after a reset, a restart and a removal", "[window]") {
  const Scratch folder;
  const Desktop desktop(folder, paused({"gravity", "--set", "sources.0.bodies=30"}));
  const json start = desktop.settle()["runs"];
  const json later = run_and_pause(desktop);
  REQUIRE(later[0]["step"] > 4);

  desktop.click("simulation.reset");
  await_runs(desktop, start);
  desktop.press("ctrl+z");
  await_runs(desktop, later);
  desktop.press("ctrl+y");
  await_runs(desktop, start);
  desktop.press("ctrl+z");
  await_runs(desktop, later);

  desktop.click("sources.0.Start");
  desktop.enter("sources.0.seed", "2");
  desktop.until("it starts again", [](Report& now) { return now["runs"][0]["step"] == 0; });
  desktop.settle();
  desktop.press("ctrl+z");
  await_runs(desktop, later);

  desktop.click("sources.0.remove");
  desktop.until("it is gone", [](Report& now) { return now["sources"].empty(); });
  desktop.press("ctrl+z");
  await_runs(desktop, later);
  desktop.click("simulation.reset");
  await_runs(desktop, start);
}

TEST_CASE("Undo brings back a run that had refused a setting", "[window]") {
  const Scratch folder;
  const Desktop desktop(folder, paused({"md", "--set", "sources.0.atoms=256"}));
  const json step = run_and_pause(desktop)[0]["step"];
  desktop.click("sources.0.Pairs");
  desktop.set_slider("sources.0.cutoff", "1000");
  desktop.until("it is set", [](Report& now) { return now["sources"][0]["cutoff"] == 1000; });
  desktop.settle();
  for (const char* control : {"simulation.reset", "sources.0.remove"}) {
    desktop.click(control);
    desktop.until("the run is gone", [](Report& now) {
      return now["sources"].empty() || now["runs"][0]["step"] == 0;
    });
    desktop.settle();
    desktop.press("ctrl+z");
    desktop.until("it is back", [&](Report& now) {
      return !now["sources"].empty() && now["runs"][0]["step"] == step;
    });
    desktop.settle();
  }
}

TEST_CASE("The window comes to rest and frees a run that was removed within a slow step",
          "[window]") {
  const Scratch folder;
  folder.write("slow.toml",
               "format = 1\n[[sources]]\nkind = 'gravity'\nbodies = 20000\ntheta = 0\n"
               "steps_per_frame = 1000\n[timeline]\nplaying = false\n");
  const Desktop desktop(folder, {"slow.toml", "--backend", "cpu"});
  const size_t bytes = desktop.settle()["device_bytes"];
  desktop.click("simulation.play");
  desktop.until("it runs", [](Report& now) { return now["timeline"]["frame"] == 1; });
  desktop.click("sources.0.remove");
  desktop.until("it is gone", [](Report& now) { return now["sources"].empty(); });
  // While a message is on show, the window is drawn anyway.
  if (!desktop.report()["notices"].empty()) desktop.click("notices.0.dismiss");
  CHECK(desktop.settle()["device_bytes"] < bytes);
}

TEST_CASE("Undo takes back each stroke of the brush, and Redo makes it again", "[window]") {
  const Scratch folder;
  const Desktop desktop(folder, paused({"tissue", "--set", "sources.0.cells=150"}));
  std::vector<json> states{run_and_pause(desktop, 1)};
  desktop.click("brush.divide");
  for (int stroke = 0; stroke < 2; ++stroke) {
    desktop.click("picture", {0.45 + 0.1 * stroke, 0.5});
    desktop.until("cells divide",
                  [&](Report& now) { return now["runs"][0]["cells"] > states.back()[0]["cells"]; });
    states.push_back(desktop.settle()["runs"]);
  }
  const auto await_state = [&](const json& runs) {
    desktop.until("it is back",
                  [&](Report& now) { return now["runs"][0]["cells"] == runs[0]["cells"]; });
    CHECK(desktop.settle()["runs"][0]["potential_energy"] == runs[0]["potential_energy"]);
  };
  for (const auto& [keys, state] :
       {std::pair("ctrl+z", 1), {"ctrl+z", 0}, {"ctrl+y", 1}, {"ctrl+y", 2}}) {
    desktop.press(keys);
    await_state(states[state]);
  }
}

TEST_CASE("Restarting one simulation leaves another alone", "[window]") {
  const Scratch folder;
  folder.write("two.toml",
               "format = 1\n[[sources]]\nkind = 'gravity'\nbodies = 20\n[[sources]]\nkind = "
               "'gravity'\nbodies = 30\n[[layers]]\nkind = 'spheres'\n");
  const Desktop desktop(folder, paused({"two.toml"}));
  const json before = run_and_pause(desktop);
  desktop.click("sources.1.Start");
  desktop.enter("sources.1.seed", "2");
  desktop.until("the second starts again", [](Report& now) { return now["runs"][1]["step"] == 0; });
  CHECK(desktop.settle()["runs"][0] == before[0]);
  desktop.click("simulation.step");
  desktop.until("both take a step", [&](Report& now) {
    return now["runs"][0]["step"] == before[0]["step"].get<double>() + 1 &&
           now["runs"][1]["step"] == 1;
  });
  desktop.settle();
  desktop.press("ctrl+z");
  desktop.until("the second is back", [&](Report& now) { return now["runs"][1] == before[1]; });
  CHECK(desktop.settle()["runs"][0]["step"] == before[0]["step"].get<double>() + 1);
}

TEST_CASE("Quitting asks about a run, and a saved scene goes on with its plots", "[window]") {
  const Scratch folder;
  json saved;
  {
    Desktop desktop(folder, paused({"md", "--set", "sources.0.atoms=256", "--layer", "spheres",
                                    "--layer", "measure", "--set", "layers.1.quantity=gyration",
                                    "--set", "layers.1.first=index 0 to 9"}));
    run_and_pause(desktop);
    desktop.click("sources.0.temperature", {0.9, 0.5});
    run_and_pause(desktop, 1);
    desktop.press("ctrl+q");
    desktop.click("quit.cancel");
    saved = desktop.settle();
    CHECK_FALSE(saved["controls"].contains("quit.save"));
    desktop.press("ctrl+q");
    desktop.click("quit.save");
    desktop.click("dialog.name", {0.9, 0.5});
    desktop.press("ctrl+a");
    desktop.type("run.toml");
    CHECK(desktop.end_with("Return") == 0);
  }
  Desktop desktop(folder, {"run.toml"});
  const Report reopened = desktop.settle();
  CHECK_FALSE(reopened["controls"].contains("recovery.recover"));
  for (const char* name : {"step", "rows", "temperature"})
    CHECK_THAT(reopened["runs"][0][name].get<double>(),
               WithinRel(saved["runs"][0][name].get<double>(), 1e-6));
  REQUIRE(saved["plots"][0].size() > 2);
  CHECK(reopened["plots"] == saved["plots"]);

  desktop.click("simulation.save");
  desktop.click("simulation.save.log");
  desktop.answer_dialog("log.csv");
  desktop.settle();
  const Words rows = split(trim(folder.read("log.csv")), '\n');
  CHECK((rows[0].ends_with(",set_temperature") && rows[1].ends_with(",1")));
  CHECK(parse_number(split(rows.back(), ',').back()) ==
        saved["sources"][0]["temperature"].get<double>());
  CHECK(desktop.end_with("ctrl+q") == 0);
}

TEST_CASE("After a signal or a crash, Recover goes on from the run", "[window]") {
  const int signal = GENERATE(SIGTERM, SIGHUP, SIGKILL);
  INFO("signal " << signal);
  const Scratch folder;
  json runs;
  {
    Desktop desktop(folder, paused({"gravity", "--set", "sources.0.bodies=30"}));
    runs = run_and_pause(desktop);
    if (signal == SIGKILL)
      desktop.until("the run is kept", [](Report& now) { return now["is_kept"] == true; });
    CHECK(desktop.end_by(signal) == (signal == SIGKILL ? 128 + SIGKILL : 1));
  }
  {
    Desktop desktop(folder, paused({}));
    desktop.click("recovery.recover");
    await_runs(desktop, runs);
    desktop.press("ctrl+q");
    desktop.place("quit.discard");  // it is still in no file of the user's
    CHECK(desktop.quit() == 0);
  }
  CHECK(std::filesystem::is_empty(folder.path(".state/corpuscle/unsaved")));
}

TEST_CASE("A selection that fails leaves none of its beginnings in the scene", "[window]") {
  const Scratch folder;
  folder.write("a.pdb", peptide_pdb);
  const Desktop desktop(folder, {"a.pdb", "--layer", "spheres:protein"});
  desktop.enter("layers.0.selection", "chain A and nonsense 3 (");
  const Report report = desktop.settle();
  CHECK(report["layers"][0]["selection"] == "protein");
  CHECK(report["controls"].contains("layers.0.selection.mistake"));
  desktop.enter("layers.0.selection", "chain A and name CA");
  CHECK(desktop.settle()["layers"][0]["selection"] == "chain A and name CA");
}

}  // namespace corpuscle::test
