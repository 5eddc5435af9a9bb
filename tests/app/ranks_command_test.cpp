// The real program under the real launcher.
#include <csignal>
#include <filesystem>
#include <thread>

#include "base/strings.hpp"
#include "io/nbody/body_files.hpp"
#include "io/volume/map_files.hpp"
#include "support/commands.hpp"
#include "support/desktop.hpp"

namespace corpuscle::test {
namespace {

struct RanksFixture : CommandFixture {
  RanksFixture& on(int ranks) {
    prefix = ranks > 1 ? launcher(ranks) : Words();
    return *this;
  }
  /// Each rank first runs a line of shell, in which $rank is its number.
  RanksFixture& on(int ranks, const std::string& line) {
    prefix = launcher(ranks);
    prefix.insert(prefix.end(),
                  {"sh", "-c", "rank=$OMPI_COMM_WORLD_RANK; " + line + R"(; exec "$@")", "sh"});
    return *this;
  }

  /// Ours, without the launcher's or the choice of a back end.
  Words messages() const {
    Words lines = split(err, '\n');
    std::erase_if(lines, [](const std::string& line) {
      return !line.starts_with("corpuscle: ") || line.find("on the CPU") != std::string::npos ||
             line.find("Running with") != std::string::npos ||
             line.find("G is ") != std::string::npos;
    });
    return lines;
  }
  void expect_failure(int status, const Words& words, const std::string& cause) {
    CHECK(run(words) == status);
    INFO(err);
    REQUIRE(messages().size() == 1);
    CHECK_THAT(messages()[0], ContainsSubstring(cause));
  }

  void wait_until(const std::function<bool()>& condition) const {
    for (int tries = 0; tries < 60'000 && !condition(); ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  bool is_writing() const { return scratch.names()[0].ends_with(".part"); }
};

}  // namespace

TEST_CASE_METHOD(RanksFixture, "Ranks run gravity as one process does, and resume on any number",
                 "[ranks][commands]") {
  const auto start = [](const Words& more) {
    Words words{"run", "gravity", "--model", "merger",           "--bodies", "5000", "--softening",
                "0.3", "--dt",    "0.05",    "--check-exchange", "--steps",  "12"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  };
  const json one = on(1).result_of(start({"-o", "one.hdf5"}));
  const json three =
      on(3).result_of(start({"-o", "three.extxyz", "--checkpoint", "a.ckpt", "--log", "log.csv"}));
  CHECK((three["ranks"] == 3 && !one.contains("ranks") && three["worst_imbalance"] < 0.1));
  for (const char* key : {"energy", "kinetic_energy", "radius_50", "angular_momentum_z"})
    CHECK_THAT(three[key].get<double>(), WithinRel(one[key].get<double>(), 1e-4));
  const auto read = [&](const char* name) {
    return io::read_bodies(scratch.path(name), "auto", ignore_warning, Progress());
  };
  const auto furthest = [&](const char* first, const char* second) {
    const Bodies a = read(first);
    const Bodies b = read(second);
    REQUIRE((a.ids == b.ids && a.components == b.components && a.masses == b.masses));
    double most = 0;
    for (size_t i = 0; i < a.size(); ++i)
      most = std::max(most, glm::distance(a.positions[i], b.positions[i]));
    return most;
  };
  CHECK(furthest("one.hdf5", "three.extxyz") < 1e-3);

  on(3).result_of({"run", "a.ckpt", "--steps", "3", "--checkpoint", "b.ckpt"});
  result_of({"run", "b.ckpt", "--steps", "2", "-o", "resumed.hdf5"});
  result_of({"run", "a.ckpt", "--steps", "5", "--checkpoint", "c.ckpt", "--checkpoint-every", "15",
             "-o", "on.hdf5"});
  CHECK(furthest("resumed.hdf5", "on.hdf5") == 0);
  for (const int ranks : {1, 2}) {
    CHECK(on(ranks).result_of({"run", "a.ckpt", "--steps", "5", "-o", "other.hdf5", "--log",
                               "log.csv"})["step"] == 17);
    CHECK(furthest("other.hdf5", "on.hdf5") < 1e-3);
    CHECK(split(trim(scratch.read("log.csv")), '\n').size() == 19);
  }
}

TEST_CASE_METHOD(RanksFixture, "Five ranks keep two bodies on their circle", "[ranks][commands]") {
  scratch.write("pair.csv", "mass,x,y,vy\n0.5,0.5,0,0.5\n0.5,-0.5,0,-0.5\n");
  on(5).result_of({"run", "gravity", "pair.csv", "--dt", "0.01", "--steps", "100", "-o", "end.hdf5",
                   "--checkpoint", "a.ckpt"});
  const Bodies end = io::read_bodies(scratch.path("end.hdf5"), "auto", ignore_warning, Progress());
  CHECK(glm::distance(end.positions[0], 0.5 * dvec3(std::cos(1), std::sin(1), 0)) < 1e-4);
  CHECK_THAT(on(3).result_of({"run", "a.ckpt", "--steps", "0"})["energy"].get<double>(),
             WithinRel(-0.125, 1e-5));
}

TEST_CASE_METHOD(RanksFixture, "Maps, tables and images are those of one process",
                 "[ranks][commands]") {
  const auto both = [&](int ranks, const Words& words, const std::string& extension) {
    std::array<json, 2> results;
    for (const bool is_launched : {false, true}) {
      Words all = words;
      all.insert(all.end(), {"-o", (is_launched ? "many." : "one.") + extension});
      results[is_launched ? 1 : 0] = on(is_launched ? ranks : 1).result_of(all);
    }
    return results;
  };
  for (const auto& [ranks, frames] : {std::pair(3, "0:150:7"), std::pair(4, "5:7")}) {
    const auto [one, many] = both(
        ranks, {"ils", "demo:ils", "--frames", frames, "--res", "1.5", "--blocks", "4"}, "mrc");
    CHECK((one["frames"] == many["frames"] && one["blocks"] == many["blocks"]));
    CHECK_THAT(many["region_energy"].get<double>(), WithinAbs(one["region_energy"], 1e-9));
    CHECK_THAT(many["sites"][0]["error"].get<double>(), WithinAbs(one["sites"][0]["error"], 1e-4));
    const Grid expected =
        io::read_mrc(io::InputFile(scratch.path("one.mrc"), Progress()), ignore_warning);
    const Grid found =
        io::read_mrc(io::InputFile(scratch.path("many.mrc"), Progress()), ignore_warning);
    for (size_t i = 0; i < expected.values.size(); ++i)
      REQUIRE_THAT(found.values.host()[i], WithinAbs(expected.values.host()[i], 1e-4));
  }

  both(3, {"surface", "demo:ils", "--frames", "0:70:10", "--spacing", "2"}, "csv");
  CHECK(scratch.read("many.csv") == scratch.read("one.csv"));

  // The second has a running average, which depends on the frames before.
  for (const Words& scene :
       {Words{"demo:protein"},
        Words{"demo:ils", "--set", "layers.ils.average=running", "--set", "layers.ils.res=2"}}) {
    Words words{"render", "--frames", "0:4", "--size", "96x64"};
    words.insert(words.end(), scene.begin(), scene.end());
    CHECK(both(3, words, "png")[1]["files"].size() == 4);
    for (int frame = 0; frame < 4; ++frame)
      CHECK((scratch.read(text("many.{:05}.png", frame)) ==
             scratch.read(text("one.{:05}.png", frame))));
  }
}

TEST_CASE_METHOD(RanksFixture, "A command that does not distribute runs once",
                 "[ranks][commands]") {
  CHECK(on(3).result_of({"info", "demo:protein"}) == on(1).result_of({"info", "demo:protein"}));
  CHECK(on(2).result_of({"run", "md", "--atoms", "500", "--steps", "5"})["step"] == 5);
  CHECK(on(2).run({"--version"}) == 0);
  CHECK(std::ranges::count(out, '\n') == 1);
}

TEST_CASE_METHOD(RanksFixture, "A failure on any rank ends all, with one message",
                 "[ranks][commands]") {
  on(3).expect_failure(1, {"run", "gravity", "absent.hdf5", "--steps", "1"},
                       "corpuscle: absent.hdf5: cannot be opened");
  expect_failure(2, {"ils", "demo:ils", "--frames", "3", "-o", "a.dx"}, "corpuscle: --frames 3");
  scratch.write(
      "a.xyz",
      "3\nProperties=pos:R:3:velo:R:3:mass:R:1\n0 0 0 0 0 0 1\n1 0 0 0 0 0 1\n2 0 0 0 0 0 -1\n");
  expect_failure(1, {"run", "gravity", "a.xyz", "--steps", "1"},
                 "On rank 2: a.xyz: the body of index 2 has a negative mass");
  expect_failure(1, {"run", "gravity", "--bodies", "3000", "--dt", "100", "--steps", "5"},
                 "Lower dt from 100");
  CHECK(result_of({"run", "corpuscle.ckpt", "--steps", "0"})["step"] == 0);
  on(2, "set -- \"$@\" --seed $rank")
      .expect_failure(2, {"run", "gravity", "--steps", "1"}, "the same arguments");

  // The other rank has work that would never end.
  std::filesystem::create_directory(scratch.path("a.00000.png"));
  on(2).expect_failure(
      1,
      {"render", "md", "--set", "sources.0.atoms=500", "--set",
       "sources.0.steps_per_frame=1000000000", "--frames", "0:2", "--size", "32x32", "-o", "a.png"},
      "a.00000.png: cannot be written");
  CHECK(!is_writing());
}

TEST_CASE_METHOD(RanksFixture,
                 "A signal stops ranks with a checkpoint, and a kill leaves the last one",
                 "[ranks][commands]") {
  on(3, "echo $$ >pid.$rank");
  const auto signal_rank = [&](int rank, int number) {
    kill(static_cast<pid_t>(parse_integer(trim(scratch.read(text("pid.{}", rank)))).value()),
         number);
  };
  const Words endless{
      "run",          "gravity", "--bodies",           "4000", "--steps", "100000000",
      "--checkpoint", "a.ckpt",  "--checkpoint-every", "1"};
  const auto has_checkpoint = [&] { return std::filesystem::exists(scratch.path("a.ckpt")); };
  {
    Process run(with_program(endless), scratch.folder());
    wait_until(has_checkpoint);
    for (const int rank : {0, 1, 2}) signal_rank(rank, SIGTERM);  // as a scheduler does
    CHECK(run.wait() == 1);
    err = run.err();
  }
  REQUIRE(messages().size() == 1);
  const std::string message = messages()[0];
  CHECK_THAT(message, ContainsSubstring(
                          text("Stopped at step {}.",
                               result_of({"run", "a.ckpt", "--steps", "0"})["step"].get<int>())));

  for (const int victim : {1, 0}) {
    std::filesystem::remove(scratch.path("a.ckpt"));
    Process run(with_program(endless), scratch.folder());
    wait_until([&] { return has_checkpoint() && is_writing(); });
    signal_rank(victim, SIGKILL);
    CHECK(run.wait() != 0);
    CHECK(result_of({"run", "a.ckpt", "--steps", "1"})["step"] > 1);
  }
}

TEST_CASE("A window on the first rank draws a sample, steers all, and outlives a blow-up",
          "[ranks][window]") {
  const Scratch folder;
  Desktop desktop(folder,
                  {"gravity", "--set", "sources.0.bodies=3000", "--set", "sources.0.most_drawn=800",
                   "--set", "layers.0.colour_by=rank"},
                  launcher(3));
  Report report =
      desktop.until("it runs", [](Report& now) { return now["timeline"]["frame"] > 3; });
  CHECK((report["layers"][0]["particles"] == 750 &&
         report["layers"][0]["error"].get<std::string>().empty()));
  CHECK_THAT(report["controls"]["simulation.figures"]["help"], ContainsSubstring("Imbalance "));

  desktop.set_slider("sources.0.dt", "50");
  desktop.until("it blows up", [](Report& now) { return !now["notices"].empty(); });
  report = desktop.settle();
  CHECK_THAT(report["notices"][0], ContainsSubstring("Lower dt from 50"));
  const int frame = report["timeline"]["frame"];
  desktop.set_slider("sources.0.dt", "0.01");
  desktop.click("simulation.play");
  desktop.until("it goes on", [&](Report& now) { return now["timeline"]["frame"] > frame + 3; });
  CHECK(desktop.quit() == 0);
}

TEST_CASE_METHOD(CommandFixture, "A few bodies move on several ranks as they do on one",
                 "[ranks][commands]") {
  result_of({"run", "gravity", "--bodies", "20", "--steps", "60", "-o", "one.extxyz"});
  result_of({"run", "gravity", "--bodies", "20", "--steps", "25", "--checkpoint", "a.ckpt"});
  prefix = launcher(3);
  const json result = result_of({"run", "a.ckpt", "--steps", "35", "-o", "three.extxyz"});
  CHECK((result["ranks"] == 3 && result["rank_bodies"] == 20));
  CHECK(scratch.read("three.extxyz") == scratch.read("one.extxyz"));
  CHECK(result_of({"info", "a.ckpt"})["atoms"] == 20);
}

}  // namespace corpuscle::test
