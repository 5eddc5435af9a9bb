// Tissues and fluids as users bring them, with no setting given.

#include "base/strings.hpp"
#include "support/commands.hpp"

namespace corpuscle::test {

TEST_CASE_METHOD(CommandFixture, "A tissue in microns or metres runs as it does in reduced units",
                 "[commands]") {
  const auto run_at = [&](double length, const char* dynamics) {
    std::string table = "x,y\n";
    for (const vec3 point : random_points(150, std::sqrt(150.0F), 3))
      table += text("{},{}\n", length * point.x, length * point.y);
    scratch.write("cells.csv", table);
    const std::string side = text("{}", length * std::sqrt(150.0));
    return result_of({"run", "tissue", "cells.csv", "--width", side, "--height", side, "--steps",
                      "20", "--settle", "0", "--dynamics", dynamics});
  };
  for (const char* dynamics : {"active", "brownian"}) {
    const json reduced = run_at(1, dynamics);
    for (const double length : {16.0, 0x1p-16}) {
      const json scaled = run_at(length, dynamics);
      CHECK_THAT(scaled["shape_index"].get<double>(),
                 WithinRel(reduced["shape_index"].get<double>(), 1e-4));
      for (const char* name : {"potential_energy", "msd"})
        CHECK_THAT(scaled[name].get<double>(),
                   WithinRel(length * length * reduced[name].get<double>(), 1e-3));
    }
  }
}

TEST_CASE_METHOD(CommandFixture, "A sweep tells a solid tissue from a fluid one by default",
                 "[commands]") {
  const json sweep =
      result_of({"run", "tissue", "--cells", "144", "--steps", "6000", "--sweep", "p0=3.6,4"});
  CHECK(sweep[0]["effective_diffusion"] < 0.03);
  CHECK(sweep[1]["effective_diffusion"] > 0.1);
  result_of({"run", "tissue", "--cells", "144", "--steps", "10"});
  CHECK_THAT(err, ContainsSubstring("count from step 2500"));
}

TEST_CASE_METHOD(CommandFixture, "Atoms in ångströms need a sigma, which then sets the cutoff",
                 "[commands]") {
  std::vector<vec3> lattice;
  lattice.reserve(216);
  for (int i = 0; i < 216; ++i) lattice.push_back(3.8F * vec3(i % 6, i / 6 % 6, i / 36));
  scratch.write("argon.xyz", argon_xyz(lattice, R"(Lattice="22.8 0 0 0 22.8 0 0 0 22.8")"));
  CHECK(run({"run", "md", "argon.xyz", "--steps", "0"}) == 1);
  CHECK_THAT(err, ContainsSubstring("ångströms") && ContainsSubstring("sigma"));
  CHECK(result_of({"run", "md", "argon.xyz", "--steps", "0", "--sigma", "3.4"})["cutoff"] == 8.5);
  CHECK(result_of({"run", "md", "argon.xyz", "--steps", "0", "--sigma", "1"})["cutoff"] == 2.5);
  // A scene opens without a sigma, so that one can be set.
  const Words measure{"measure", "md", "argon.xyz", "--gyration", "all", "--frames", "0:2"};
  CHECK(run(measure) == 1);
  Words with_sigma = measure;
  with_sigma.insert(with_sigma.end(), {"--set", "sources.0.sigma=3.4"});
  CHECK(result_of(with_sigma)["frames"] == 2);
}

TEST_CASE_METHOD(CommandFixture, "A new temperature acts without a thermostat, and the log has it",
                 "[commands]") {
  const json hot = result_of({"run", "md", "--atoms", "256", "--temperature", "2", "--steps", "20",
                              "--checkpoint", "a.ckpt", "--log", "a.csv", "-o", "a.extxyz"});
  CHECK(result_of({"run", "a.ckpt", "--steps", "0"})["temperature"] == hot["temperature"]);
  CHECK_THAT(result_of({"run", "md", "a.extxyz", "--steps", "0"})["temperature"].get<double>(),
             WithinRel(hot["temperature"].get<double>(), 1e-5));
  for (const Words& start : {Words{"a.ckpt"}, Words{"md", "a.extxyz"}}) {
    for (const double temperature : {0.5, 1.0}) {
      Words words{"run", "--steps", "0", "--temperature", text("{}", temperature)};
      words.insert(words.begin() + 1, start.begin(), start.end());
      CHECK_THAT(result_of(words)["temperature"].get<double>(), WithinRel(temperature, 1e-5));
      CHECK_THAT(err, ContainsSubstring("no thermostat"));
    }
  }
  result_of({"run", "a.ckpt", "--steps", "2", "--temperature", "0.5", "--log", "a.csv",
             "--checkpoint", "a.ckpt"});
  result_of({"run", "a.ckpt", "--steps", "1", "--log", "a.csv"});
  const std::vector<std::string> rows = split(trim(scratch.read("a.csv")), '\n');
  REQUIRE(rows.size() == 25);
  CHECK(rows[0].ends_with(",set_temperature"));
  for (size_t step = 0; step <= 23; ++step)
    CHECK(rows[step + 1].ends_with(step <= 20 ? ",2" : ",0.5"));
}

}  // namespace corpuscle::test
