// Seeded damage to what is not a trajectory. What is still accepted must be fit to use.
#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <random>

#include "io/checkpoint.hpp"
#include "io/fluid/fluid_files.hpp"
#include "io/forcefield/parameter_files.hpp"
#include "io/formats.hpp"
#include "io/nbody/body_files.hpp"
#include "io/tissue/cell_files.hpp"
#include "io/volume/map_files.hpp"
#include "molecule/selection.hpp"
#include "support/binary_samples.hpp"
#include "support/maps.hpp"

namespace corpuscle::test {
namespace {

using Reader = std::function<void(const std::string&)>;

/// Cuts it short, or changes one byte, or two.
void try_damaged(const std::string& whole, const Reader& read) {
  read(whole);
  std::mt19937 random(11);  // NOLINT(bugprone-random-generator-seed)
  constexpr std::string_view characters = "\n 0179-.,ex\"(#\x7f\xff";
  size_t refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::string bytes = whole.substr(0, trial % 3 == 0 ? random() % whole.size() : whole.size());
    for (int i = 0; i < trial % 3; ++i)
      bytes[random() % bytes.size()] = characters[random() % characters.size()];
    INFO(bytes);
    try {
      read(bytes);
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK(refused > 0);
}

void try_damaged_file(const std::string& name, const std::string& whole, const Reader& read) {
  INFO(name);
  const Scratch scratch;
  try_damaged(whole, [&](const std::string& bytes) {
    try {
      read(scratch.write(name, bytes));
    } catch (const Error& error) {
      REQUIRE_THAT(error.what(), ContainsSubstring(name));
      throw;
    }
  });
}

template <class Points>
bool are_finite(const Points& points) {
  return std::ranges::all_of(points, [](auto p) { return std::isfinite(glm::length(p)); });
}

std::string written(const std::string& name, const std::function<void(io::OutputFile&)>& write) {
  const Scratch scratch;
  io::OutputFile file(scratch.path(name));
  write(file);
  file.commit();
  return scratch.read(name);
}

std::string one_star_tipsy() {
  const struct {
    double time = 1;
    std::array<int32_t, 6> counts{1, 3, 0, 0, 1, 0};
    std::array<float, 12> star{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  } file;
  return {reinterpret_cast<const char*>(&file), sizeof file - sizeof(float)};
}

const char* const pair_xyz =
    "2\nLattice=\"9 0 0 0 9 0 0 0 9\" Properties=species:S:1:pos:R:3:mass:R:1:velo:R:3 Time=2\n"
    "Ar 1 2 0 1.5 0 1 0\nKr 4 5 0 2.5 1 0 0\n";

}  // namespace

TEST_CASE("A damaged map is refused by name, or has a finite value for each voxel", "[io]") {
  const std::string name = GENERATE("a.dx", "a.mrc", "a.cube");
  const Grid whole = tabulated({{3, 4, 7}}, [](dvec3 p) { return p.x - 0.3 * p.z; });
  try_damaged_file(
      name, written(name, [&](io::OutputFile& file) { io::write_map(file, whole, "A"); }),
      [](const std::string& path) {
        const Grid map = io::choose_format(path, "auto")
                             .read_map(io::InputFile(path, Progress()), ignore_warning);
        REQUIRE(map.values.host().size() == map.lattice.size());
        REQUIRE(map.lattice.voxel_volume() > 0);
        REQUIRE(are_finite(map.values.host()));
      });
}

TEST_CASE("Damaged bodies are refused by name, or are fit to simulate", "[io]") {
  const auto [name, whole] = GENERATE(table<std::string, std::string>(
      {{"a.csv", "m,x,y,z,vx,vy,vz\n0.5,-1,2,3,4,5,-6\n2,0,0,0,0,0,1e-3\n"},
       {"a.extxyz", pair_xyz},
       {"a.tipsy", one_star_tipsy()},
       {"a.gadget", gadget_snapshot(false, false, false)},
       {"b.gadget", gadget_snapshot(true, true, false)}}));
  try_damaged_file(name, whole, [](const std::string& path) {
    const Bodies bodies = io::read_bodies(path, "auto", ignore_warning, Progress());
    REQUIRE((are_finite(bodies.positions) && are_finite(bodies.velocities)));
    REQUIRE(bodies.masses.size() == bodies.size());
    REQUIRE(std::ranges::min(bodies.masses) >= 0);
  });
}

TEST_CASE("Damaged cells are refused by name, or have a value each in every column", "[io]") {
  const auto [name, whole] = GENERATE(table<std::string, std::string>(
      {{"a.csv", "x;y;type;area0\n1,5;2;0;1\n3;4,25;1;0,9\n"}, {"a.extxyz", pair_xyz}}));
  try_damaged_file(name, whole, [](const std::string& path) {
    const CellCentres sheet = io::read_cells(path, "auto", ignore_warning, Progress());
    REQUIRE(are_finite(sheet.positions));
    for (const auto& column : sheet.columns)
      REQUIRE(column.second.size() == sheet.positions.size());
  });
}

TEST_CASE("A damaged fluid is refused by name, or has its types and bonds in range", "[io]") {
  const auto [name, whole] = GENERATE(table<std::string, std::string>(
      {{"a.data",
        "A dimer\n\n2 atoms\n2 atom types\n1 bonds\n1 bond types\n-5 5 xlo xhi\n0 9 ylo yhi\n"
        "0 9 zlo zhi\n\nMasses\n\n1 1\n2 1.5\n\nBond Coeffs\n\n1 100 1\n\nAtoms # bond\n\n"
        "7 1 2 4.5 1 1\n3 1 1 3.5 1 1\n\nBonds\n\n1 1 3 7\n"},
       {"a.extxyz", pair_xyz}}));
  try_damaged_file(name, whole, [](const std::string& path) {
    const Fluid fluid = io::read_fluid(path, "auto", ignore_warning, Progress());
    REQUIRE(are_finite(fluid.positions));
    REQUIRE(std::ranges::max(fluid.types) < fluid.type_count);
    for (const TypedBond& bond : fluid.bonds) {
      REQUIRE(std::max(bond.first, bond.second) < fluid.size());
      REQUIRE(bond.type < fluid.bond_type_count);
    }
  });
}

TEST_CASE("A damaged force field is refused by name, or has usable values", "[io]") {
  const auto [name, whole] = GENERATE(table<std::string, std::string>(
      {{"a.str",
        "RESI LIG 0\nATOM C1 CX 0.1\nEND\nNONBONDED nbxmod 5 -\ncutnb 14\n"
        "CX 0.0 -0.31 2.5 ! deep\nCT 0.0 -0.5 1.5\nEND\n"},
       {"a.top",
        "#define WELL 0.41\n[ defaults ]\n1 2\n[ atomtypes ]\nca 6 12.0 0 A 0.34 WELL\n"
        "[ moleculetype ]\nOne 3\n[ atoms ]\n#ifndef A\n1 ca 1 RES C1 1\n#endif\n"
        "[ molecules ]\nOne 2\n"}}));
  try_damaged_file(name, whole, [](const std::string& path) {
    for (const auto& type : io::read_force_field({path}, Progress()).types)
      REQUIRE(type.second.is_usable());
  });
}

TEST_CASE("A damaged checkpoint never gives other values than were saved", "[io]") {
  io::Checkpoint saved{.settings = "add gravity"};
  const std::vector values{1.5, -2.0, 1e-9};
  saved.put("masses", values);
  try_damaged_file(
      "a.ckpt", written("a.ckpt", [&](io::OutputFile& file) { io::write_checkpoint(file, saved); }),
      [&](const std::string& path) {
        const auto read =
            io::read_checkpoint(io::InputFile(path, Progress())).get<double>("masses");
        REQUIRE(read == values);
      });
}

TEST_CASE("A damaged selection is refused, or chooses atoms in order", "[selection]") {
  const Frame frame = read_text("a.pdb", peptide_pdb);
  try_damaged(
      "(name \"C.*\" or resid 1 to 2) and not same residue as within 3.5 of (x * 2 - 1 > 0.5)",
      [&](const std::string& expression) {
        const std::vector<uint32_t> chosen = molecule::Selection(expression, frame).evaluate(frame);
        REQUIRE(std::ranges::is_sorted(chosen));
        REQUIRE((chosen.empty() || chosen.back() < frame.count()));
      });
}

}  // namespace corpuscle::test
