#include "support/commands.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <numbers>
#include <thread>

#include "base/strings.hpp"

namespace corpuscle::test {

TEST_CASE_METHOD(CommandFixture, "info describes an input", "[commands]") {
  scratch.write("peptide.txt", peptide_pdb);
  const json info = result_of(
      {"info", "peptide.txt", "--format", "pdb", "--frame", "-1", "--select", "index 0 1"});
  CHECK(json{info["atoms"], info["residues"], info["bonds"], info["frames"], info["selected"]} ==
        json{11, 4, 8, 1, 2});
  CHECK(info["elements"] == json{{"C", 5}, {"Ca", 1}, {"H", 1}, {"N", 2}, {"O", 2}});
  CHECK_THAT(info["cell"][1].get<double>(), WithinAbs(21, 1e-9));
  CHECK_THAT(info["centroid"][0].get<double>(), WithinAbs(0.729, 1e-6));
  REQUIRE(run({"info", "demo:protein"}) == 0);
  CHECK_THAT(out, ContainsSubstring("atoms     2,603\n") && ContainsSubstring("frames    150\n"));
}

TEST_CASE_METHOD(CommandFixture, "surface saves a mesh, or a table over frames", "[commands]") {
  const auto frame = [](int radius) {
    return text("1\nProperties=pos:R:3:radius:R:1 Time={}\n0.1 0.2 0.3 {}\n", 10 * radius, radius);
  };
  const auto area = [](double radius) {
    return 8 * std::numbers::pi * std::log(2) * radius * radius;
  };
  scratch.write("a.xyz", frame(1) + frame(2) + frame(3) + frame(4));
  const json mesh =
      result_of({"surface", "a.xyz", "-o", "a.obj", "--spacing", "0.2", "--frame=-2"});
  CHECK_THAT(mesh["area"].get<double>(), WithinRel(area(3), 0.003));
  CHECK(std::ranges::count(scratch.read("a.obj"), '/') == 6 * mesh["triangles"].get<int>());

  result_of({"surface", "a.xyz", "-o", "a.csv", "--spacing", "0.2", "--frames", "1::2"});
  const auto lines = split(trim(scratch.read("a.csv")), '\n');
  REQUIRE(lines.size() == 3);
  CHECK(lines[0] == "frame,time,area,volume,triangles");
  CHECK(lines[2].starts_with("3,40,"));
  CHECK_THAT(parse_number(split(lines[2], ',')[2]).value(), WithinRel(area(4), 0.003));
}

TEST_CASE_METHOD(CommandFixture, "render draws the scene that its flags describe", "[commands]") {
  scratch.write("a.xyz", argon_xyz({vec3(0)}) + argon_xyz({vec3(50)}));
  const json result =
      result_of({"render", "a.xyz", "-o", "a.png", "--size", "60x40", "--frames", ":", "--layer",
                 "spheres:index 0", "--set", "view.background=white", "--set",
                 "layers.0.colour-by=single", "--set", "layers.spheres.colour=#ff0000"});
  CHECK(result["files"] == json{"a.00000.png", "a.00001.png"});
  const Image image = read_png(scratch.path("a.00000.png"));
  REQUIRE((image.width == 60 && image.height == 40));
  CHECK(image.at(0, 0) == from_hex(0xffffff));
  CHECK(unpack_colour(image.at(33, 23)).x > 3 * unpack_colour(image.at(33, 23)).y);
  CHECK(read_png(scratch.path("a.00001.png")).at(33, 23) == from_hex(0xffffff));
}

TEST_CASE_METHOD(CommandFixture, "Without a display or a GPU, the demo is drawn to a new image",
                 "[commands]") {
  scratch.write("corpuscle.png", "an earlier one");
  REQUIRE(run({"--size", "80x60"}) == 0);
  CHECK_THAT(err, ContainsSubstring("Computing on the CPU, since") &&
                      ContainsSubstring("no display") && ContainsSubstring("corpuscle serve") &&
                      ContainsSubstring(scratch.path("corpuscle-2.png")));
  const Image image = read_png(scratch.path("corpuscle-2.png"));
  CHECK(image.at(40, 30) != image.at(0, 0));
  CHECK(scratch.read("corpuscle.png") == "an earlier one");
}

TEST_CASE_METHOD(CommandFixture, "bench reports its time, memory and accuracy", "[commands]") {
  const json result = result_of({"bench", "surface-90k"}).at(0);
  CHECK(result["atoms"] == 27 * 2603);
  CHECK(result["backend"] == "cpu");
  CHECK(result["peak_device_mib"] > 1);
  CHECK(result["accuracy"] < 0.01);
  CHECK(result_of({"bench", "tissue-1k"}).at(0)["accuracy"] < 1e-5);
}

TEST_CASE_METHOD(CommandFixture, "Bad input is status 1, bad usage 2, and neither leaves a file",
                 "[commands]") {
  scratch.write("a.xyz", argon_xyz({vec3(0)}) + "1\n\nAr 0 nan 0\n");
  const std::tuple<Words, int, const char*> cases[] = {
      {{"info", "missing.pdb"}, 1, "missing.pdb"},
      {{"info", "a.xyz", "--frame", "2"}, 1, "has 2 frames"},
      {{"info", "a.xyz", "--select", "nam CA"}, 1, "^^^"},
      {{"info", "a.xyz", "--backend", "cuda"}, 1, "CUDA back end cannot run"},
      {{"info", "demo:nothing"}, 1, "demo:protein"},
      {{"surface", "a.xyz", "-o", "out.csv"}, 1, "a.xyz, line 6"},
      {{"surface", "a.xyz", "-o", "out.obj", "--spacing", "0.0001"}, 1, "spacing"},
      {{"surface", "a.xyz", "-o", "out.obj", "--select", "none"}, 1, "no atom"},
      {{"surface", "a.xyz", "-o", "out.obj", "--isovalue", "9"}, 1, "isovalue"},
      {{"render", "a.xyz", "-o", "out.png", "--frame", "1"}, 1, "a.xyz, line 6"},
      {{"render", "a.xyz", "-o", "out.png", "--layer", "bonds:("}, 1, "Layer 0"},
      {{"surface", "a.xyz"}, 2, "--output"},
      {{"surface", "a.xyz", "-o", "out.txt"}, 2, ".obj"},
      {{"surface", "a.xyz", "-o", "out.obj", "--spacing", "-1"}, 2, "spacing must be"},
      {{"surface", "a.xyz", "-o", "out.csv", "--frames", "1-5"}, 2, "A:B"},
      {{"render", "a.xyz", "-o", "out.png", "--size", "99999x5"}, 2, "16384"},
      {{"render", "a.xyz", "-o", "out.png", "--set", "view.backgrund=white"}, 2, "'background'"},
      {{"bench", "nothing"}, 2, "surface-90k"},
  };
  for (const auto& [words, status, cause] : cases) {
    INFO(join(words, " "));
    CHECK(run(words) == status);
    CHECK_THAT(err, ContainsSubstring(cause));
    CHECK(out.empty());
    CHECK(scratch.names() == Words{"a.xyz"});
  }
}

TEST_CASE_METHOD(CommandFixture, "An interrupted job leaves no file", "[commands]") {
  Process process(with_program({"surface", "demo:protein", "-o", "out.csv", "--spacing", "0.25"}),
                  scratch.folder());
  while (scratch.names().empty()) std::this_thread::yield();
  process.signal(SIGINT);
  CHECK(process.wait() == 1);
  CHECK(scratch.names().empty());
}

}  // namespace corpuscle::test
