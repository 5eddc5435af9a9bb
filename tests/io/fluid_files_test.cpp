#include "io/fluid/fluid_files.hpp"

#include <catch2/generators/catch_generators.hpp>
#include <chemfiles.hpp>

#include "scene/registry.hpp"
#include "support/simulations.hpp"

namespace corpuscle::test {
namespace {

constexpr std::string_view dimer = R"(Two atoms, 5 bonds short of a ring

2 atoms
2 atom types
1 bonds
1 bond types
0 angles
-5 5 xlo xhi
0 10 ylo yhi
0 12 zlo zhi

Masses

1 1.0
2 1.5

Pair Coeffs # lj/cut

1 1.0 1.0
2 0.25 1.21

Bond Coeffs # harmonic

1 100 1.0

Atoms # full

7 1 2 0.0 4.5 1 1 0 0 0
3 1 1 0.0 -4.3 1 1 0 0 0

Velocities

3 0 2 0
7 0 0 0

Bonds

1 1 3 7
)";

std::string with(std::string_view original, std::string_view from, std::string_view to) {
  std::string changed(original);
  REQUIRE(changed.find(from) != std::string::npos);
  for (size_t at = 0; (at = changed.find(from, at)) != std::string::npos; at += to.size())
    changed.replace(at, from.size(), to);
  return changed;
}

struct FluidFiles {
  std::unique_ptr<pipeline::Simulation> open(const std::string& name, std::string_view content) {
    return open_path(scratch.write(name, content));
  }
  std::unique_ptr<pipeline::Simulation> open_path(const std::string& path) {
    return open_md(*backend, {{"input", std::vector{path}}},
                   [&](const std::string& warning) { said += warning; });
  }

  Scratch scratch;
  std::unique_ptr<Backend> backend = scene::make_cpu_backend();
  std::string said;
};

}  // namespace

TEST_CASE_METHOD(FluidFiles,
                 "A data file's coefficients, ids and bonds are used, however it is typed",
                 "[io]") {
  const std::string content =
      GENERATE(as<std::string>(), dimer, with(dimer, "\n", "\r\n"), with(dimer, " # full", ""),
               with(dimer, "Atoms #", "ATOMS  #"), dimer.substr(dimer.find('\n')),
               with(dimer, " 1.5\n\n", "\t1.5 # heavy\n"));
  const auto fluid = open("data.dimer", content);
  CHECK_THAT(reading(*fluid, "bond_energy"), WithinRel(100 * 0.04, 1e-5));
  CHECK(reading(*fluid, "pair_energy") == 0);
  CHECK_THAT(reading(*fluid, "kinetic_energy"), WithinRel(2, 1e-7));
  CHECK_THAT(reading(*fluid, "radius_of_gyration"), WithinRel(1.2 * std::sqrt(0.24), 1e-6));
}

TEST_CASE_METHOD(FluidFiles, "Unlike atoms mix by the rule that is asked for", "[io]") {
  const std::string path =
      scratch.write("a.data", with(with(dimer, "1 bonds", "0 bonds"), "Bonds\n\n1 1 3 7\n", ""));
  for (const auto& [rule, sigma] : {std::pair("geometric", 1.1), std::pair("arithmetic", 1.105)}) {
    const double sixth = std::pow(sigma / 1.2, 6);
    CHECK_THAT(reading(*open_md(*backend, {{"input", std::vector{path}}, {"mixing", rule}}),
                       "pair_energy"),
               WithinRel(2 * sixth * (sixth - 1), 1e-5));
  }
}

TEST_CASE_METHOD(FluidFiles, "What is not simulated is refused by name", "[io]") {
  const auto refuses = [&](std::string_view from, std::string_view to, const char* cause) {
    CHECK_THROWS_WITH(open("a.data", with(dimer, from, to)), ContainsSubstring(cause));
  };
  refuses("2 0.0 4.5", "2 -1.0 4.5", "charges are not simulated");
  refuses("0 angles", "1 angles", "angles, which are not simulated");
  refuses("# harmonic", "# fene", "style 'fene'");
  refuses("# lj/cut", "# lj/cut/coul/long", "style 'lj/cut/coul/long'");
  refuses("# full", "# sphere", "atom style 'sphere'");
  refuses("1 1 3 7", "1 1 3 8", "the atom 8, which is missing");
  refuses("zlo zhi", "zlo zhi\n1 0 0 xy xz yz", "triclinic");
  refuses("of a ring", "units = real", "lj units");
  refuses("2 atoms", "3 atoms", "fewer rows");
  refuses("Bond Coeffs # harmonic\n\n1 100 1.0", "", "no Bond Coeffs");
  refuses("-4.3 1 1", "4.5 1 1", "overlap");
  refuses("-4.3 1 1", "-0.3 1 1", "half way across");
  refuses("0 10 ylo", "0 4 ylo", "over half of the box");
  refuses("2 1.5", "2 -1.5", "mass must be");

  const std::string_view xyz =
      "2\nLattice=\"9 0 0 0 9 0 0 0 9\" Properties=species:S:1:pos:R:3:charge:R:1\nAr 0 0 0 0\nKr "
      "0 0 1.5 0\n";
  open("a.xyz", xyz);
  CHECK_THAT(said, ContainsSubstring("'Kr' is 2"));
  CHECK_THROWS_WITH(open("a.xyz", with(xyz, "1.5 0", "1.5 1")), ContainsSubstring("charge"));
  CHECK_THROWS_WITH(open("a.xyz", with(xyz, "1.5 0", "0.2 0")),
                    ContainsSubstring("ids 1 and 2 overlap"));
  CHECK_THROWS_WITH(open("a.xyz", with(xyz, "Prop", "pbc=\"T T F\" Prop")),
                    ContainsSubstring("pbc"));
  CHECK_THROWS_WITH(open("a.xyz", with(xyz, "Prop", "Bonds=1 Prop")), ContainsSubstring("bonds"));
  CHECK_THROWS_WITH(open("a.xyz", "2\n\nAr 0 0 0\nAr 0 0 2\n"), ContainsSubstring("no Lattice"));
}

TEST_CASE_METHOD(FluidFiles, "A saved fluid starts again with the same energies", "[io]") {
  const auto [model, name] =
      GENERATE(std::pair("chains", "a.data"), std::pair("mixture", "a.data"),
               std::pair("mixture", "a.extxyz"), std::pair("slab", "a.extxyz"));
  const auto fluid =
      open_md(*backend, {{"model", model}, {"atoms", "500"}, {"mass", "2"}, {"cutoff", "2.2"}});
  advance(*fluid, 60);
  io::OutputFile file(scratch.path(name));
  fluid->write(file);
  file.commit();
  const auto again = open_path(file.path());
  CHECK(said.empty());
  for (const char* key : {"kinetic_energy", "potential_energy", "pressure"})
    CHECK_THAT(reading(*again, key), WithinRel(reading(*fluid, key), 1e-6));
}

TEST_CASE_METHOD(FluidFiles, "chemfiles reads the trajectories back", "[io]") {
  const auto [name, format] = GENERATE(std::pair("a.xtc", "XTC"), std::pair("a.dcd", "DCD"),
                                       std::pair("a.lammpstrj", "LAMMPS"));
  const auto fluid = open_md(*backend, {{"atoms", GENERATE("8", "300")}, {"density", "0.03"}});
  io::OutputFile file(scratch.path(name));
  for (int frame = 0; frame < 3; ++frame) {
    advance(*fluid, 200);
    fluid->write(file);
  }
  file.commit();
  chemfiles::Trajectory theirs(file.path(), 'r', format);
  REQUIRE(theirs.nsteps() == 3);
  const chemfiles::Frame last = theirs.read_step(2);
  const Frame ours = fluid->frame();
  const double side = ours.cell->edges[0].x;
  CHECK_THAT(last.cell().lengths()[2], WithinRel(side, 1e-6));
  REQUIRE(last.size() == ours.count());
  for (size_t i = 0; i < 3 * last.size(); ++i)
    REQUIRE(std::abs(std::remainder(
                last.positions()[i / 3][i % 3] - ours.positions.host()[i / 3][i % 3], side)) <
            6e-4);
}

}  // namespace corpuscle::test
