// What is saved in one format and then in another keeps all that both can hold.
#include <catch2/generators/catch_generators.hpp>
#include <glm/gtc/quaternion.hpp>

#include <numeric>
#include <random>

#include "base/strings.hpp"
#include "io/export/frame_files.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "support/commands.hpp"

namespace corpuscle::test {
namespace {

constexpr size_t atom_count = 12;

/// Atoms with velocities and arbitrary bonds, in a skewed cell that lies any way and has either
/// hand.
Frame random_frame(unsigned seed) {
  std::mt19937 random(seed);
  const auto number = [&](double half) {
    return std::uniform_real_distribution(-half, half)(random);
  };
  const auto vector = [&](double half) { return dvec3{number(half), number(half), number(half)}; };
  const glm::dmat3 turn = glm::mat3_cast(glm::normalize(glm::dquat(number(1), vector(1))));
  Cell cell{turn * (glm::dmat3(20) + glm::dmat3{vector(4), vector(4), vector(4)})};
  if (seed % 2 == 0) cell.edges[1] *= -1;
  if (seed % 3 == 0) cell.periodic = {seed % 2 == 0, seed % 2 == 0, false};
  Frame frame{.step = 40, .time = 12.5, .cell = cell};
  molecule::AtomTable table{.count = atom_count};
  std::vector<vec3> positions;
  std::vector<float> velocities;
  for (uint32_t i = 0; i < atom_count; ++i) {
    positions.emplace_back(i == 1 ? dvec3(positions[0]) + dvec3(1.4, 0, 0) : vector(15));
    for (int axis = 0; axis < 3; ++axis) velocities.push_back(static_cast<float>(number(5)));
    table.texts["name"].push_back(text("C{}", i));
    table.texts["resname"].push_back("LIG");
    table.resid.push_back(static_cast<int32_t>(9997 + i * (seed % 2 == 0 ? 1 : 7000)));
    if (i > 1 && i % 3 != 0) table.bonds.push_back({static_cast<uint32_t>(random() % i), i});
  }
  frame.positions = Array(std::move(positions));
  frame.columns["velo"] = number_column(std::move(velocities), 3);
  frame.topology = molecule::make_topology(std::move(table));
  return frame;
}

Frame saved_as(const std::string& extension, const Frame& frame) {
  const Scratch scratch;
  io::OutputFile file(scratch.path("a." + extension));
  io::FrameWriter writer(file, 1, ignore_warning);
  std::vector<uint32_t> all(frame.count());
  std::iota(all.begin(), all.end(), 0);
  writer.add(frame, all);
  writer.finish();
  file.commit();
  Frame back = read_frames(file.path())[0];
  if (!back.topology) back.topology = frame.topology;
  return back;
}

dvec3 way(const Frame& frame, size_t from, size_t to) {
  const dvec3 vector = frame.positions.host()[to] - frame.positions.host()[from];
  return frame.cell ? frame.cell->nearest_image(vector) : vector;
}

}  // namespace

TEST_CASE("Distances, handedness, velocities and times survive every pair of formats", "[io]") {
  const std::string first = GENERATE("pdb", "gro", "extxyz", "xtc", "dcd");
  const std::string second = GENERATE("pdb", "gro", "extxyz", "xtc", "dcd");
  const auto both_among = [&](std::string_view formats) {
    return is_one_of(first, formats) && is_one_of(second, formats);
  };
  for (unsigned seed = 1; seed <= 6; ++seed) {
    INFO(first << " to " << second << " with seed " << seed);
    const Frame frame = random_frame(seed);
    const Frame back = saved_as(second, saved_as(first, frame));
    double worst = 0;
    for (size_t i = 0; i < atom_count; ++i) {
      for (size_t j = 0; j < i; ++j)
        worst =
            std::max(worst, std::abs(glm::length(way(frame, i, j)) - glm::length(way(back, i, j))));
    }
    CHECK(worst < 0.04);
    const auto volume = [](const Frame& of) {
      const std::span<const vec3> at = of.positions.host();
      return glm::dot(at[2] - at[0], glm::cross(at[3] - at[0], at[4] - at[0]));
    };
    CHECK_THAT(volume(back), WithinAbs(volume(frame), 30));
    CHECK_THAT(back.time.value_or(0), WithinRel(12.5, 1e-5));
    if (both_among("pdb extxyz xtc dcd")) CHECK(back.topology->resid == frame.topology->resid);
    if (both_among("pdb xtc dcd")) CHECK(back.topology->bonds() == frame.topology->bonds());
    if (back.cell && second != "extxyz")
      CHECK(
          (back.cell->edges[0].y == 0 && back.cell->edges[0].z == 0 && back.cell->edges[1].z == 0));
    if (!both_among("gro extxyz")) continue;
    const auto closing_speed = [](const Frame& of) {
      const std::span<const float> v = of.column("velo")->values.host();
      return glm::dot(vec3(v[0], v[1], v[2]),
                      glm::normalize(of.positions.host()[5] - of.positions.host()[0]));
    };
    CHECK_THAT(closing_speed(back), WithinAbs(closing_speed(frame), 0.02));
  }
}

TEST_CASE("A crystal keeps its space group, its long chains and its separate copies", "[io]") {
  const Frame crystal =
      read_text("a.pdb",
                "CRYST1   22.000   25.000   28.000  90.00  90.00  90.00 P 21 21 21\n"
                "REMARK 999 CHAINS ARE IN COLUMNS 21 AND 22\n"
                "HETATM    1  C1  LIGAB   1       1.500   2.000   3.000\nTER\n"
                "HETATM    2  C1  LIGAB   1       9.000  12.000  14.000\n");
  for (const Frame& back :
       {saved_as("pdb", crystal), saved_as("pdb", saved_as("extxyz", crystal))}) {
    CHECK(back.topology->metadata.at(space_group_key) == "P 21 21 21");
    CHECK((back.topology->labels("chain")[1] == "AB" && !back.cell->any_periodic()));
  }
  CHECK(saved_as("pdb", crystal).topology->residue_count() == 2);
}

TEST_CASE_METHOD(CommandFixture,
                 "convert keeps every digit, G and text through CSV and extended XYZ",
                 "[commands]") {
  scratch.write("a.csv",
                "name,mass [kg],x [m],y [m],z [m],vx [m/s]\n=1+cmd(),2e42,0.123456789012,0,0,1e-7\n"
                "\"b, c\",5e42,2.4e12,0,1,0\n");
  result_of({"convert", "a.csv", "-o", "b.extxyz"});
  result_of({"convert", "b.extxyz", "-o", "c.csv"});
  CHECK_THAT(scratch.read("c.csv"),
             ContainsSubstring("x [m],y [m]") && ContainsSubstring("0.123456789012,") &&
                 ContainsSubstring(",2e+42,") && ContainsSubstring(",'=1+cmd(),") &&
                 ContainsSubstring("\"b, c\""));
  CHECK(result_of({"info", "c.csv", "--select", "name '=1+cmd()'"})["selected"] == 1);
  scratch.write("cells.csv", "x,y,area\n1,2,3\n4,5,6\n");
  result_of({"convert", "cells.csv", "-o", "d.csv"});
  CHECK(scratch.read("d.csv") == "x,y,z,id,area,time\n1,2,0,0,3,0\n4,5,0,1,6,0\n");
  const auto energy = [&](const char* name) {
    return result_of({"run", "gravity", name, "--steps", "0"})["potential_energy"];
  };
  CHECK((energy("b.extxyz") == energy("a.csv") && energy("c.csv") == energy("a.csv")));
}

TEST_CASE_METHOD(CommandFixture, "A trajectory's CSV has its frames, atoms and bonds",
                 "[commands]") {
  const Words chosen{"demo:protein", "--select", "resid 1 to 3", "--frames", "0:3", "-o"};
  for (const char* name : {"a.csv", "a.extxyz"}) {
    Words words{"convert", name};
    words.insert(words.begin() + 1, chosen.begin(), chosen.end());
    result_of(words);
  }
  const json table =
      result_of({"info", "a.csv", "--frame", "2", "--select", "resid 2 and backbone"});
  const json wanted =
      result_of({"info", "a.extxyz", "--frame", "2", "--select", "resid 2 and backbone"});
  for (const char* key : {"atoms", "residues", "bonds", "elements", "frames", "time", "selected"})
    CHECK(table[key] == wanted[key]);
  CHECK_THAT(table["centroid"][1].get<double>(),
             WithinAbs(wanted["centroid"][1].get<double>(), 1e-4));
}

TEST_CASE_METHOD(CommandFixture, "Each simulation saves a CSV, and md starts from its own dump",
                 "[commands]") {
  const auto figure = [&](const std::string& line, const char* name) {
    return result_of(split(line, ' '))[name].get<double>();
  };
  const double gravity = figure("run gravity --bodies 30 --g 3 --softening 0.1 --steps 2 -o g.csv",
                                "potential_energy");
  CHECK_THAT(figure("run gravity g.csv --softening 0.1 --steps 0", "potential_energy"),
             WithinRel(gravity, 1e-6));
  const double tissue = figure("run tissue --cells 64 --steps 5 -o t.csv", "potential_energy");
  CHECK_THAT(figure("run tissue t.csv --width 8 --height 8 --steps 0", "potential_energy"),
             WithinRel(tissue, 1e-4));
  const double fluid = figure("run md --atoms 256 --steps 20 --every 10 -o m.dump", "energy");
  CHECK_THAT(figure("run md m.dump --steps 0 -o m.csv", "energy"), WithinRel(fluid, 1e-5));
  CHECK(result_of({"info", "m.csv"})["atoms"] == 256);

  result_of(split("run md --model chains --atoms 200 --steps 0 -o chains.dump", ' '));
  CHECK(run({"run", "md", "chains.dump", "--steps", "0"}) == 1);
  CHECK_THAT(err, ContainsSubstring("bonds a dump cannot hold"));
  CHECK(run(split("run md --steps 1 -o same.csv --log same.csv", ' ')) == 2);
}

}  // namespace corpuscle::test
