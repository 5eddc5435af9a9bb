#include <csignal>
#include <thread>

#include "base/strings.hpp"
#include "io/volume/map_files.hpp"
#include "support/commands.hpp"
#include "support/maps.hpp"

namespace corpuscle::test {

TEST_CASE_METHOD(CommandFixture, "ils writes a map that opens again, with its errors and tables",
                 "[commands]") {
  const json result = result_of(
      {"ils",      "demo:ils", "--frames",    "0:150:25", "--res",     "1",       "--unit",
       "kcal/mol", "-o",       "xe.mrc",      "--errors", "se.cube",   "--sites", "sites.csv",
       "--path",   "path.csv", "--path-from", "1",        "--path-to", "2",       "--convergence",
       "c.csv"});
  CHECK_THAT(err, ContainsSubstring("2,603 atoms from the input"));
  CHECK(json{result["frames"], result["blocks"], result["voxels"]} == json{6, 6, {21, 19, 17}});
  const Grid map = io::read_mrc(io::InputFile(scratch.path("xe.mrc"), Progress()), ignore_warning);
  const double depth = result["sites"][0]["depth"];
  // The cavity of Leu99Ala comes first, though a dent in the surface is deeper.
  CHECK(result["sites"][0]["buried"] == true);
  for (const char* wall : {"MET102", "VAL111", "LEU118", "LEU121", "PHE153"})
    CHECK(contains(result["sites"][0]["lining"].get<Words>(), wall));
  const json deepest =
      std::ranges::min(result["sites"].get<std::vector<json>>(), {},
                       [](const json& site) { return site["depth"].get<double>(); });
  CHECK(deepest["buried"] == false);
  CHECK_THAT(deepest["depth"].get<double>(),
             WithinRel(std::ranges::min(map.values.host()) * 300 / 503.2206, 1e-5));
  CHECK(map.lattice.origin == dvec3(29.5, 36.5, 7.5));

  const auto rows = [&](const char* name) { return split(trim(scratch.read(name)), '\n'); };
  CHECK(rows("sites.csv")[0] ==
        "site,x,y,z,depth (kcal/mol),error (kcal/mol),volume,lining,buried");
  CHECK(rows("sites.csv").size() == result["sites"].size() + 1);
  CHECK(split(rows("path.csv")[1], ',')[4] == text("{:.4f}", depth));
  CHECK(split(rows("path.csv").back(), ',')[4] == split(rows("sites.csv")[2], ',')[4]);
  CHECK(split(rows("c.csv").back(), ',')[2] == text("{:.4f}", depth));
  CHECK(result_of({"info", "se.cube"})["map"]["z"] == 17);
  CHECK(run({"render", "xe.mrc", "se.cube", "--size", "64x64", "-o", "a.png"}) == 0);
  CHECK_THAT(err, !ContainsSubstring("no surface"));
}

TEST_CASE_METHOD(CommandFixture,
                 "ils takes a bare structure, and keeps its names from being formulas",
                 "[commands]") {
  scratch.write("a.gro",
                "t\n2\n    1=A\"1     C    1   0.000   0.000   0.000\n    1=A\"1     C    2   "
                "0.830   0.000   0.000\n0 0 0\n");
  const json result =
      result_of({"ils", "a.gro", "-o", "a.dx", "--sites", "s.csv", "--site-level", "-0.4"});
  CHECK(result["values_from"]["element"] == 2);
  CHECK_THAT(err, ContainsSubstring("guessed by element"));
  CHECK_THAT(scratch.read("s.csv"), ContainsSubstring(",\"'=A\"\"11\",\n"));
}

TEST_CASE_METHOD(CommandFixture, "ils names what is wrong, and leaves no file", "[commands]") {
  const auto refuses = [&](Words flags, int status, const char* cause) {
    flags.insert(flags.begin(), {"ils", "demo:protein", "-o", "a.dx"});
    CHECK(run(flags) == status);
    CHECK_THAT(err, ContainsSubstring(cause));
    CHECK(std::ranges::none_of(scratch.names(), [](const std::string& name) {
      return name.find(".dx") != std::string::npos;
    }));
  };
  refuses({"--probe", "Kr"}, 2, "'Kr'");
  refuses({"--probe", "absent.xyz"}, 1, "absent.xyz");
  refuses({"--select", "water"}, 1, "'water' chooses no atom");
  refuses({"--align", "index 5"}, 1, "at least three atoms");
  refuses({"--align", "", "--align-frame", "5"}, 2, "--align");
  refuses({"--res", "0.01"}, 1, "region is too large");
  refuses({"--box=1,2,3"}, 2, "six numbers");
  refuses({"--errors", "./a.dx"}, 2, "both the map and the errors");
  refuses({"--errors", "e.dx", "--frame", "3"}, 1, "two frames");
  refuses({"--sites", "s.txt"}, 2, ".csv");
  refuses({"--path", "p.csv"}, 2, "--path-from");
  refuses({"--path-from", "deepest"}, 1, "a site's number");
}

TEST_CASE_METHOD(CommandFixture, "A frame that fails leaves the average so far, under its own name",
                 "[commands]") {
  System system = System::random(5, 9, 1);
  std::string frames = system.extxyz() + system.extxyz();
  system.half_rmins[0] = -1;
  scratch.write("a.xyz", frames + system.extxyz());
  scratch.write("map.dx", "earlier");
  CHECK(run({"ils", "a.xyz", "-o", "map.dx"}) == 1);
  CHECK_THAT(err, ContainsSubstring("first 2 of 3 frames is in map.partial.dx"));
  CHECK(scratch.read("map.dx") == "earlier");
  CHECK_THAT(scratch.read("map.partial.dx"), ContainsSubstring("Xe at 300 K, 2 frames"));
}

TEST_CASE_METHOD(CommandFixture, "So does an interrupt", "[commands]") {
  Process process(with_program({"ils", "demo:protein", "--probe", "O2", "-o", "map.dx"}),
                  scratch.folder());
  // That line comes after the first frame.
  while (process.err().find("Lennard-Jones") == std::string::npos)
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  process.signal(SIGINT);
  CHECK(process.wait() == 1);
  CHECK_THAT(process.err(), ContainsSubstring("Cancelled. The average of the first"));
  CHECK(scratch.names() == Words{"map.partial.dx"});
}

}  // namespace corpuscle::test
