#include <csignal>
#include <filesystem>
#include <thread>

#include "base/strings.hpp"
#include "support/commands.hpp"
#include "support/desktop.hpp"

namespace corpuscle::test {

TEST_CASE_METHOD(CommandFixture,
                 "run writes states and a log, and a resumed run continues them bit for bit",
                 "[commands]") {
  const json whole = result_of({"run", "gravity", "--bodies", "300", "--steps", "10", "-o",
                                "whole.extxyz", "--log", "whole.csv"});
  CHECK_THAT(err, ContainsSubstring(text("softening {}", whole["softening"].get<double>())));
  CHECK((whole["step"] == 10 && whole["time"] == 10 * whole["dt"].get<double>()));
  result_of({"run", "gravity", "--bodies", "300", "--steps", "4", "--checkpoint", "a.ckpt", "--log",
             "parts.csv", "-o", "s.hdf5", "--every", "3"});
  result_of({"run", "a.ckpt", "--steps", "6", "-o", "parts.extxyz", "--log", "parts.csv"});
  CHECK(scratch.read("parts.extxyz") == scratch.read("whole.extxyz"));
  CHECK(scratch.read("parts.csv") == scratch.read("whole.csv"));
  CHECK(split(trim(scratch.read("whole.csv")), '\n').size() == 12);
  CHECK(result_of({"info", "s_000000.hdf5", "s_000003.hdf5", "s_000004.hdf5"})["frames"] == 3);

  const json again =
      result_of({"run", "gravity", "whole.extxyz", "--softening", whole["softening"].dump(),
                 "--steps", "2", "-o", "t.xyz", "--every", "1"});
  CHECK_THAT(again["energy"].get<double>(), WithinRel(whole["energy"].get<double>(), 1e-3));
  CHECK(result_of({"info", "t.xyz"})["frames"] == 3);
  CHECK(result_of({"run", "demo:cluster", "--bodies", "50", "--steps", "0"})["kinetic_energy"] ==
        0);
  CHECK(result_of({"info", "a.ckpt"})["time"] == 4 * whole["dt"].get<double>());
  CHECK(result_of({"surface", "a.ckpt", "-o", "a.ply"})["volume"] > 1);
}

TEST_CASE_METHOD(CommandFixture,
                 "The log of a run that blows up has every step up to the last good one",
                 "[commands]") {
  // Two atoms fly at each other for 100 steps, and meet too fast for the time step.
  scratch.write("pair.extxyz",
                "2\nLattice=\"60 0 0 0 60 0 0 0 60\" Properties=species:S:1:pos:R:3:velo:R:3\n"
                "X 10 5 5 30 0 0\nX 40.6 5 5 -30 0 0\n");
  CHECK(run({"run", "md", "pair.extxyz", "--sigma", "1", "--dt", "0.005", "--steps", "500", "--log",
             "log.csv", "--checkpoint", "last.ckpt"}) == 1);
  CHECK_THAT(err, ContainsSubstring("kept as it was at step 100."));
  const std::vector<std::string> rows = split(trim(scratch.read("log.csv")), '\n');
  REQUIRE(rows.size() == 102);
  for (size_t step = 0; step <= 100; ++step) CHECK(rows[step + 1].starts_with(text("{},", step)));
}

TEST_CASE_METHOD(CommandFixture, "run names a wrong use", "[commands]") {
  scratch.write("a.csv", "m,x,y,z\n1,0,0,0\n");
  const auto refuses = [&](Words words, int status, const char* cause) {
    words.insert(words.begin(), "run");
    CHECK(run(words) == status);
    CHECK_THAT(err, ContainsSubstring(cause));
    CHECK(scratch.names() == Words{"a.csv"});
  };
  refuses({"gravity"}, 2, "--steps");
  refuses({"a.csv", "--steps", "1"}, 2, "name a simulation");
  refuses({"gravity", "--steps", "1", "--every", "2"}, 2, "needs -o");
  refuses({"gravity", "--steps", "1", "-o", "a.pdb"}, 2, ".hdf5");
  refuses({"gravity", "a.csv", "--steps", "1", "--log", "a.csv"}, 2, "would replace the input");
  refuses({"gravity", "a.csv", "--steps", "1", "--model", "galaxy"}, 2, "for a model");
}

TEST_CASE_METHOD(CommandFixture,
                 "A stopped run leaves a checkpoint, and a full disk leaves the one before",
                 "[commands]") {
  Process process(with_program({"run", "gravity", "--bodies", "300", "--steps", "1000000000", "-o",
                                "s.hdf5", "--every", "100000000"}),
                  scratch.folder());
  while (!std::filesystem::exists(scratch.path("s_000000.hdf5")))
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  process.signal(SIGTERM);
  CHECK(process.wait() == 1);
  CHECK_THAT(process.err(), ContainsSubstring("corpuscle run corpuscle.ckpt"));
  const std::string saved = scratch.read("corpuscle.ckpt");
  const json resumed = result_of({"run", "corpuscle.ckpt", "--steps", "0"});
  CHECK_THAT(process.err(),
             ContainsSubstring(text("Stopped at step {}.", resumed["step"].get<int>())));

  // A limit on the size of files fails a write as a full disk does.
  Process limited(
      {"sh", "-c",
       R"(trap '' XFSZ; ulimit -f 8; exec "$0" run corpuscle.ckpt --steps 1 --checkpoint corpuscle.ckpt --backend cpu)",
       program_path()},
      scratch.folder());
  CHECK(limited.wait() == 1);
  CHECK_THAT(limited.err(), ContainsSubstring("corpuscle.ckpt: cannot be written"));
  CHECK(scratch.read("corpuscle.ckpt") == saved);

  CHECK(run({"run", "corpuscle.ckpt", "--steps", "5", "--dt", "100", "--integrator", "leapfrog"}) ==
        1);
  CHECK_THAT(err, ContainsSubstring("Lower dt from 100") && ContainsSubstring("corpuscle-2.ckpt"));
}

TEST_CASE("In the window, a simulation runs, steps, pauses when it blows up, is saved and resets",
          "[window]") {
  const Scratch folder;
  Desktop desktop(
      folder, {"gravity", "--set", "sources.0.bodies=600", "--set", "sources.0.steps_per_frame=3",
               "--set", "sources.0.integrator=leapfrog"});
  desktop.until("it runs", [](Report& now) { return now["timeline"]["frame"] > 3; });
  desktop.click("simulation.play");
  const int frame = desktop.settle()["timeline"]["frame"];
  desktop.click("simulation.step");
  Report report = desktop.settle();
  CHECK_THAT(report["controls"]["simulation.figures"]["help"],
             ContainsSubstring(text("Step {} ", 3 * (frame + 1))));
  CHECK(report["controls"].contains("simulation.plots.Virial ratio"));

  desktop.set_slider("sources.0.dt", "50");
  desktop.click("simulation.play");
  desktop.until("it blows up", [](Report& now) { return !now["notices"].empty(); });
  report = desktop.settle();
  CHECK_THAT(report["notices"][0], ContainsSubstring("Lower dt from 50"));
  CHECK((report["timeline"]["playing"] == false && report["timeline"]["frame"] == frame + 1));

  desktop.click("simulation.save");
  desktop.click("simulation.save.checkpoint");
  desktop.place("dialog.name");
  desktop.press("Return");
  desktop.until("it is saved", [](Report& now) { return now["notices"].size() == 2; });
  CHECK(folder.read("checkpoint.ckpt").starts_with("Corpuscle checkpoint 1\n"));
  desktop.click("simulation.reset");
  desktop.until("it is at its start", [](Report& now) {
    return now["controls"]["simulation.figures"]["help"].get<std::string>().starts_with("Step 0 ");
  });
  CHECK(desktop.quit() == 0);
}

TEST_CASE("A save that was cancelled does not keep its simulation in memory", "[window]") {
  const Scratch folder;
  const Desktop desktop(
      folder, {"gravity", "--set", "sources.0.bodies=600", "--set", "timeline.playing=false"});
  const auto bytes_without_it = [&] {
    desktop.click("sources.0.remove");
    desktop.until("it is empty", [](Report& now) { return now["sources"].empty(); });
    return desktop.settle()["device_bytes"].get<size_t>();
  };
  const size_t before = bytes_without_it();
  desktop.press("ctrl+z");
  desktop.click("simulation.save");
  desktop.click("simulation.save.checkpoint");
  desktop.click("dialog.cancel");
  CHECK(bytes_without_it() == before);
}

}  // namespace corpuscle::test
