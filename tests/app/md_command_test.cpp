#include "base/strings.hpp"
#include "support/commands.hpp"
#include "support/desktop.hpp"

namespace corpuscle::test {

TEST_CASE_METHOD(CommandFixture,
                 "run saves a fluid's trajectory and g(r), resumes it, and ils maps it",
                 "[commands]") {
  const json whole = result_of({"run", "md", "--atoms", "256", "--density", "0.6", "--thermostat",
                                "bussi", "--steps", "200", "-o", "a.xtc", "--every", "50", "--rdf",
                                "g.csv", "--checkpoint", "a.ckpt"});
  CHECK(split(trim(scratch.read("g.csv")), '\n').size() == 101);
  const json resumed = result_of({"run", "a.ckpt", "--steps", "0", "-o", "a.extxyz"});
  CHECK((resumed["potential_energy"] == whole["potential_energy"] &&
         resumed["mean_pressure"] == whole["mean_pressure"]));
  const json played = result_of({"info", "a.extxyz", "a.xtc", "--frame", "4"});
  CHECK(played["frames"] == 5);
  CHECK_THAT(played["centroid"][0].get<double>(),
             WithinAbs(result_of({"info", "a.ckpt"})["centroid"][0].get<double>(), 1e-3));
  const json map = result_of({"ils", "a.ckpt", "--frames", "0:3", "-o", "a.dx"});
  CHECK((map["excess_chemical_potential"] == map["region_energy"] &&
         map["excess_chemical_potential"] < 0));
  // The map's temperature is not the thermostat's, and 0 asks for the run's own.
  CHECK(result_of({"ils", "a.ckpt", "--frames", "0:3", "--temperature", "0", "-o", "a.dx"}) == map);
  // The saved state is in the same reduced units, but does not know its temperature.
  CHECK(run({"ils", "a.extxyz", "-o", "a.dx"}) == 1);
  const json saved = result_of({"ils", "a.extxyz", "--temperature", "1", "-o", "a.dx"});
  CHECK(saved["length_unit"] == "σ");
  CHECK_THAT(saved["excess_chemical_potential"].get<double>(),
             WithinAbs(result_of({"ils", "a.ckpt", "--frame", "0", "-o",
                                  "a.dx"})["excess_chemical_potential"]
                           .get<double>(),
                       1e-3));
  CHECK(run({"run", "tissue", "--steps", "0", "--rdf", "t.csv"}) == 2);
}

TEST_CASE(
    "In the window, a fluid runs under a map, and pauses at a cutoff that its box cannot hold",
    "[window]") {
  const Scratch folder;
  Desktop desktop(folder, {"md", "--set", "sources.0.atoms=256", "--set", "sources.0.density=0.6",
                           "--set", "sources.0.thermostat=bussi", "--layer", "ils"});
  Report report =
      desktop.until("the map averages", [](Report& now) { return now["layers"][0]["frames"] > 3; });
  CHECK(report["controls"].contains("simulation.plots.g(r)"));
  CHECK_THAT(report["controls"]["map.figures"]["help"], ContainsSubstring("μ excess"));
  desktop.click("sources.0.Pairs");
  desktop.click("sources.0.cutoff", {0.97, 0.5});
  desktop.until("it pauses", [](Report& now) { return !now["notices"].empty(); });
  report = desktop.settle();
  CHECK_THAT(report["notices"][0], ContainsSubstring("over half of the box"));
  CHECK(report["timeline"]["playing"] == false);
  CHECK(desktop.quit() == 0);
}

}  // namespace corpuscle::test
