#include <catch2/generators/catch_generators.hpp>

#include <filesystem>

#include "support/commands.hpp"
#include "support/desktop.hpp"
#include "support/movies.hpp"

namespace corpuscle::test {

TEST_CASE_METHOD(CommandFixture, "measure gives MDAnalysis's values for the demo", "[cli]") {
  const Words words{"measure",    "demo:protein",
                    "--frames",   "10:12",
                    "--distance", "index 4; index 2000",
                    "--distance", "resid 5; resid 90",
                    "--angle",    "index 4; index 900; index 2000",
                    "--dihedral", "index 4; index 900; index 1500; index 2000",
                    "--rmsd",     "name CA",
                    "--gyration", "protein"};
  const json result = result_of(words);
  const std::pair<const char*, double> wanted[] = {{"distance", 19.1746}, {"distance_2", 23.1353},
                                                   {"angle", 22.0399},    {"dihedral", -43.7381},
                                                   {"rmsd", 0.9173},      {"gyration", 16.4550}};
  REQUIRE(result["measures"].size() == std::size(wanted));
  for (size_t i = 0; i < std::size(wanted); ++i) {
    CHECK(result["measures"][i]["name"] == wanted[i].first);
    CHECK_THAT(result["measures"][i]["values"][1].get<double>(), WithinAbs(wanted[i].second, 1e-3));
  }
}

TEST_CASE_METHOD(CommandFixture, "measure writes a table, and refuses what it cannot measure",
                 "[cli]") {
  scratch.write("a.xyz", argon_xyz({{0, 0, 0}, {3, 4, 0}}, "Time=0.5") +
                             argon_xyz({{0, 0, 0}, {0, 0, 2}}, "Time=1"));
  const json result = result_of(
      {"measure", "a.xyz", "--distance", "index 0;index 1", "--gyration", "all", "-o", "a.csv"});
  CHECK(scratch.read("a.csv") == "frame,time,distance,gyration\n0,0.5,5,2.5\n1,1,2,1\n");
  CHECK(result["measures"][0]["lowest_frame"] == 1);
  CHECK(result_of({"measure", "a.xyz", "--volume", "all", "--frame", "1"})["measures"][0]["mean"] ==
        result_of({"surface", "a.xyz", "--frame", "1", "-o", "a.obj"})["volume"]);
  CHECK(run({"measure", "a.xyz", "--angle", "index 0; index 1"}) == 2);
  CHECK_THAT(err, ContainsSubstring("3 selections"));
  CHECK(run({"measure", "a.xyz", "--distance", "index 0; x > 1", "-o", "b.csv"}) == 1);
  CHECK_THAT(err, ContainsSubstring("no atom in frame 1"));
  CHECK_FALSE(std::filesystem::exists(scratch.path("b.csv")));
}

TEST_CASE_METHOD(CommandFixture, "A movie shows the frames that images do, under any name",
                 "[cli]") {
  need_ffmpeg();
  const std::string name = GENERATE("-i $(touch x) %d.mp4", "pipe:a b.WebM", "é;.gif");
  std::string content;
  for (int i = 0; i < 4; ++i) content += argon_xyz({{0, 0, 0}, {8 - 2 * i, 3 * i - 4, 0}});
  scratch.write("a.xyz", content);
  CHECK(result_of({"render", "a.xyz", "--size", "160x120", "--output=" + name})["pictures"] == 4);
  CHECK(scratch.names().size() == 2);
  result_of({"render", "a.xyz", "--size", "160x120", "--frames", ":", "-o", "a.png"});
  const std::vector<Image> pictures = read_movie(scratch.path(name), 160, 120);
  REQUIRE(pictures.size() == 4);
  for (size_t i = 0; i < 4; ++i)
    CHECK(difference(pictures[i], read_png(scratch.path(text("a.{:05}.png", i)))) < 0.05);
}

TEST_CASE_METHOD(CommandFixture, "An encoder that is missing or fails leaves the earlier movie",
                 "[cli]") {
  scratch.write("a.mp4", "earlier");
  prefix = {"PATH=" + scratch.folder()};
  const Words words{"render", "demo:protein", "--size", "640x480", "--frames", ":3", "-o", "a.mp4"};
  CHECK(run(words) == 1);
  CHECK_THAT(err, ContainsSubstring("need ffmpeg"));
  std::filesystem::permissions(
      scratch.write("ffmpeg", "#!/bin/sh\necho No space left >&2\nexit 1\n"),
      std::filesystem::perms::owner_all);
  CHECK(run(words) == 1);
  CHECK_THAT(err, ContainsSubstring("No space left"));
  scratch.write("ffmpeg",
                "#!/bin/sh\ncase $* in *libx264*) echo Unknown encoder >&2; exit 1; esac\n");
  CHECK(run(words) == 1);
  CHECK_THAT(err, ContainsSubstring("lacks libx264"));
  CHECK(scratch.read("a.mp4") == "earlier");
  CHECK(scratch.names() == Words{"a.mp4", "ffmpeg"});
}

}  // namespace corpuscle::test
