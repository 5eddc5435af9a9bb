#include <catch2/generators/catch_generators.hpp>
#include <highfive/H5File.hpp>

#include <random>

#include "io/formats.hpp"
#include "molecule/attributes.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "molecule/chemistry/backbone.hpp"
#include "support/binary_samples.hpp"
#include "support/fixtures.hpp"
#include "support/samples.hpp"

namespace corpuscle::test {
namespace {

using Labels = std::vector<std::string>;
using Numbers = std::vector<double>;
using Bonds = std::vector<Bond>;

Labels labels(const Frame& frame, std::string_view column) {
  Labels all;
  for (size_t i = 0; i < frame.count(); ++i) all.push_back(frame.topology->labels(column)[i]);
  return all;
}

bool is_at(const Frame& frame, size_t atom, dvec3 place) {
  return glm::distance(frame.origin + dvec3(frame.positions.host()[atom]), place) < 1e-3;
}

std::vector<Frame> read_all(const std::string& name, std::string_view content,
                            io::Opening context = {}) {
  const Scratch scratch;
  const std::string path = scratch.write(name, content);
  const io::Format& format = io::choose_format(path, "auto");
  context.file = std::make_shared<const io::InputFile>(path, Progress());
  const auto file = format.open(context);
  std::vector<Frame> frames(file->find_frames(SIZE_MAX));
  for (size_t i = 0; i < frames.size(); ++i) frames[i] = file->read(i);
  return frames;
}

std::string replaced_once(std::string_view whole, std::string_view part, std::string_view other) {
  REQUIRE(whole.find(part) != std::string_view::npos);
  return std::string(whole).replace(whole.find(part), part.size(), other);
}

}  // namespace

TEST_CASE("PQR is read by words or by columns, with charges and radii", "[io]") {
  const Frame frame = read_text("a.pqr", water_pqr);
  CHECK(labels(frame, "chain") == Labels{"A", "A", "A", ""});
  CHECK(labels(frame, "insertion") == Labels{"", "", "", "B"});
  CHECK(frame.topology->resid == std::vector{7, 7, 7, 8});
  CHECK(is_at(frame, 2, {0.76, 2.927, 3}));
  CHECK(is_at(frame, 3, {-101, -102, 3}));
  CHECK(frame.column("charge")->values.host()[2] == 0.417F);
  CHECK(frame.column("radius")->values.host()[3] == 1.7683F);
  CHECK_THROWS_WITH(read_text("a.pqr", replaced_once(water_pqr, " 0.2245\n", "\n")),
                    ContainsSubstring("line 3"));
}

TEST_CASE("A file named crd is CHARMM's, a restart or a trajectory, as its content shows", "[io]") {
  const Frame cards = read_text("a.crd", water_crd);
  CHECK(cards.topology->resid == std::vector{27, 28});
  CHECK(labels(cards, "segname") == Labels{"SOLV", ""});
  CHECK(is_at(cards, 1, {-101, -102, 3}));
  CHECK_THROWS_WITH(read_text("a.crd", replaced_once(water_crd, "    2\n", "    3\n")),
                    ContainsSubstring("counts 3 atoms, but lists 2"));

  const Frame restart = read_text("a.crd", water_restart);
  CHECK(restart.time == 25);
  CHECK(is_at(restart, 1, {-101, -102, 3}));
  CHECK(restart.columns.at("velo").values.host()[0] == 20.455F);
  CHECK_THAT(restart.cell->lengths_and_angles()[4], WithinAbs(100, 1e-9));

  const io::Opening four{.topology =
                             molecule::make_topology({.count = 4, .cell_angles = dvec3(109.47)})};
  const std::vector<Frame> frames = read_all("a.crd", water_mdcrd, four);
  REQUIRE(frames.size() == 2);
  CHECK(is_at(frames[1], 3, {4, 5, 6.5}));
  CHECK_THAT(frames[1].cell->lengths_and_angles()[2], WithinAbs(23, 1e-9));
  CHECK_THAT(frames[1].cell->lengths_and_angles()[3], WithinAbs(109.47, 1e-9));
  CHECK(read_all("a.mdcrd", water_mdcrd.substr(0, water_mdcrd.size() - 3), four).size() == 1);
  CHECK_THROWS_WITH(
      read_all("a.mdcrd", water_mdcrd, {.topology = molecule::make_topology({.count = 5})}),
      ContainsSubstring("a frame of 5 atoms"));
}

TEST_CASE("Each molecule of MOL2 and SDF is a frame, with the bonds that it lists", "[io]") {
  const std::vector<Frame> mol2 = read_all("a.mol2", water_mol2);
  REQUIRE(mol2.size() == 2);
  CHECK(labels(mol2[0], "element") == Labels{"O", "C", "Cl"});
  CHECK(labels(mol2[0], "resname") == Labels{"HOH", "LIG", "LIG"});
  CHECK(mol2[0].topology->resid == std::vector{27, 2, 2});
  CHECK(mol2[0].topology->bonds() == Bonds{{0, 1}, {0, 2}});
  CHECK(labels(mol2[1], "element") == Labels{"Na"});
  CHECK_THROWS_WITH(read_text("a.mol2", replaced_once(water_mol2, "3 2\n", "2 2\n")),
                    ContainsSubstring("more atoms follow"));

  const std::vector<Frame> sdf = read_all("a.sdf", water_sdf);
  REQUIRE(sdf.size() == 2);
  CHECK(labels(sdf[0], "element") == Labels{"O", "Cl", "H"});
  CHECK(is_at(sdf[0], 1, {-1001, -1002, 3}));
  CHECK(sdf[0].topology->bonds() == Bonds{{0, 1}, {0, 2}});
  CHECK(is_at(sdf[1], 0, {1.5, 2.5, 3.5}));
  CHECK(sdf[1].topology->bonds() == Bonds{{0, 1}});
}

TEST_CASE("A substructure of MOL2 is one residue, wherever its atoms stand", "[io]") {
  const Frame frame = read_text("a.mol2",
                                "@<TRIPOS>MOLECULE\ntwo chains\n6 0\n@<TRIPOS>ATOM\n"
                                "1 N 0 0 0 N.3 1 GLY7\n2 N 9 0 0 N.3 2 GLY7\n"
                                "3 CA 1.4 0 0 ca 1 GLY7\n4 CA 10.4 0 0 ca 2 GLY7\n"
                                "5 H 8 0 0 H 2 GLY7\n6 H -1 0 0 H 1 GLY7\n");
  CHECK(frame.topology->residue == std::vector<uint32_t>{0, 1, 0, 1, 1, 0});
  CHECK(frame.topology->residue_count() == 2);
  CHECK(labels(frame, "element") == Labels{"N", "N", "C", "C", "H", "H"});
  const std::vector<molecule::Monomer> monomers = molecule::find_monomers(*frame.topology);
  REQUIRE(monomers.size() == 2);
  CHECK((monomers[1].n == 1 && monomers[1].trace == 3));
}

TEST_CASE("mmCIF gives its models, and builds its assemblies", "[io]") {
  const std::vector<Frame> models = read_all("a.cif", dimer_cif);
  REQUIRE(models.size() == 2);
  CHECK(models[0].topology == models[1].topology);
  CHECK(labels(models[0], "name") == Labels{"O5'", "CA", "CA"});
  CHECK(labels(models[0], "element") == Labels{"O", "C", "Ca"});
  CHECK(labels(models[0], "chain") == Labels(3, "AA"));
  CHECK(labels(models[0], "altloc") == Labels{"", "B", ""});
  CHECK(models[0].topology->resid == std::vector{12, 13, 99});
  CHECK_FALSE(models[0].cell->any_periodic());
  CHECK(is_at(models[1], 2, {0, 0, 8}));

  const Frame first = read_all("a.cif", dimer_cif, {.assembly = "1"})[0];
  CHECK(labels(first, "segname") == Labels{"1", "1", "2", "2", "1"});
  CHECK(is_at(first, 3, {0, 2, 0}));
  const Frame second = read_all("a.cif", dimer_cif, {.assembly = "2"})[1];
  CHECK(labels(second, "segname") == Labels{"Tx1", "Tx1", "Tx2", "Tx2"});
  CHECK(is_at(second, 3, {50, 2, 1}));

  CHECK_THROWS_WITH(read_all("a.cif", dimer_cif, {.assembly = "3"}), ContainsSubstring("'1, 2'"));
  CHECK_THROWS_WITH(
      read_all("a.cif", replaced_once(dimer_cif, "1-2", "1-9999999999"), {.assembly = "2"}),
      ContainsSubstring("operator '3'"));
  CHECK_THROWS_WITH(read_all("a.cif", replaced_once(dimer_cif, " 8 1 2", " 8 1")),
                    ContainsSubstring("13 of its 14"));
}

TEST_CASE("A LAMMPS data file is shown in any common style, in the order of its ids", "[io]") {
  const Frame water = read_text("data.water", water_data);
  CHECK(labels(water, "element") == Labels{"O", "H", "H"});
  CHECK(molecule::find_numbers(water, "id") == Numbers{10, 20, 30});
  CHECK(molecule::find_numbers(water, "velo_x") == Numbers{1, 2, 3});
  CHECK(water.topology->bonds() == Bonds{{0, 1}, {0, 2}});
  CHECK(water.cell->edges == glm::dmat3(10, 0, 0, 2, 10, 0, 0, -1, 10));
  CHECK(water.cell->corner == dvec3(-1, 0, 0));
  for (const char* tilts : {"2 0 -1 xy,xz,yz", "2,0,-1 xy xz yz"}) {
    CHECK_THROWS_WITH(read_text("a.data", replaced_once(water_data, "2 0 -1 xy xz yz", tilts)),
                      ContainsSubstring("line 12"));
  }

  const auto [style, row] =
      GENERATE(table<std::string, std::string>({{"", "2 4 5 6"},
                                                {"", "9 2 4 5 6"},
                                                {"", "2 -0.5 4 5 6 0 0 1"},
                                                {"", "2 1.5 1.0 4 5 6"},
                                                {"# bond", "1 2 4 5 6"},
                                                {"# charge", "2 1 4 5 6"},
                                                {"# dipole", "2 0 4 5 6 1 0 0"},
                                                {"# ellipsoid", "2 1 1 4 5 6"},
                                                {"# hybrid", "2 4 5 6 1 0.5"}}));
  INFO(style << row);
  const Frame one = read_text(
      "a.data", text("title\n1 atoms\n2 atom types\n0 2 xlo xhi\n0 2 ylo yhi\n0 2 zlo zhi\n"
                     "Masses\n1 1\n2 1\nAtoms {}\n1 {}\n",
                     style, row));
  CHECK(is_at(one, 0, {4, 5, 6}));
  CHECK(molecule::find_numbers(one, "type") == Numbers{2});
  CHECK(labels(one, "element") == Labels{"X"});
}

TEST_CASE("A dump's rows may be in any order, scaled or unwrapped, and of any number", "[io]") {
  const std::vector<Frame> frames = read_all("dump.water", water_dump);
  REQUIRE(frames.size() == 3);
  CHECK(frames[0].step == 250);
  CHECK(frames[0].time == 0.5);
  CHECK(frames[0].cell->periodic == glm::bvec3(true, true, false));
  CHECK(is_at(frames[0], 0, {-1, 0, 0}));
  CHECK(is_at(frames[0], 1, {11, 9, 10}));
  CHECK(molecule::find_numbers(frames[0], "speed") == Numbers{1000, 2000, 3000});  // from Å/fs
  CHECK(molecule::find_numbers(frames[0], "c_s_1")[1] == 8);
  CHECK(molecule::find_numbers(frames[1], "x") == Numbers{25, -12, 0});
  CHECK(molecule::find_numbers(frames[2], "id") == Numbers{5, 10, 20, 30});
  CHECK(read_all("a.dump", water_dump.substr(0, water_dump.size() - 3)).size() == 2);
  CHECK_THROWS_WITH(read_all("a.dump", replaced_once(water_dump, "2 30 0.5", "2 20 0.5")),
                    ContainsSubstring("two atoms have the id 20"));
}

TEST_CASE("TPR is read in both of its encodings", "[io]") {
  const std::string bytes = water_tpr(GENERATE(110, 129));
  const Frame frame = read_text("a.tpr", bytes);
  CHECK(labels(frame, "name") == Labels{"OW", "HW1", "HW2", "OW", "HW1", "HW2"});
  CHECK(frame.topology->resid == std::vector{1, 1, 1, 2, 2, 2});
  CHECK(frame.topology->bonds() == Bonds{{0, 1}, {0, 2}, {3, 4}, {3, 5}});
  CHECK(frame.column("charge")->values.host()[3] == -0.8F);
  CHECK(frame.cell->edges == glm::dmat3(30));
  CHECK(is_at(frame, 5, {6, 0, 0}));
  CHECK_THROWS_WITH(read_text("a.tpr", bytes.substr(0, bytes.size() - 1)),
                    ContainsSubstring("ends before"));
}

TEST_CASE("A frame of GSD takes what it lacks from the first", "[io]") {
  const std::vector<Frame> frames = read_all("a.gsd", trimer_gsd());
  REQUIRE(frames.size() == 2);
  CHECK(frames[1].step == 5'000'000'000);
  CHECK(labels(frames[1], "name") == Labels{"C", "B", "B"});
  CHECK(labels(frames[1], "element") == Labels(3, "X"));
  CHECK(molecule::find_numbers(frames[1], "radius") == Numbers(3, 0.5));
  CHECK(frames[1].topology->bonds() == Bonds{{1, 2}});
  CHECK(frames[1].cell->corner == dvec3(-10, -10, -15));
  CHECK(is_at(frames[1], 2, {2, 0, 7}));
}

TEST_CASE("H5MD is known by its content, and its units are converted", "[io]") {
  const Scratch scratch;
  const std::string unit = GENERATE("nm", "furlong");
  {
    HighFive::File file(scratch.path("a.h5"), HighFive::File::Truncate);
    file.createGroup("h5md");
    const std::vector<std::vector<Numbers>> positions{{{0, 0, 0}, {1, 0, 0}},
                                                      {{0, 0, 0.5}, {1, 2, 3}}};
    file.createDataSet("particles/all/position/value", positions).createAttribute("unit", unit);
    file.createDataSet("particles/all/position/step", 100).createAttribute("offset", 7);
    file.createDataSet("particles/all/position/time", Numbers{0, 500})
        .createAttribute("unit", std::string("fs"));
    file.createDataSet("particles/all/box/edges", Numbers{4, 5, 6}).createAttribute("unit", unit);
    file.createDataSet("particles/all/id", std::vector{9, 3});
  }
  if (unit != "nm") {
    CHECK_THROWS_WITH(read_frames(scratch.path("a.h5")), ContainsSubstring("'furlong'"));
    return;
  }
  const Frame frame = read_frames(scratch.path("a.h5")).at(1);
  CHECK(frame.step == 107);
  CHECK(frame.time == 0.5);
  CHECK(frame.cell->edges[2].z == 60);
  CHECK(is_at(frame, 0, {10, 20, 30}));
}

TEST_CASE("Numbers that have run out keep residues apart, and still name bonds", "[io]") {
  const Frame frame = read_text("a.pdb",
                                "ATOM  A0000  OH2 TIP3W****       0.000   0.000   0.000\n"
                                "ATOM  A0001  H1  TIP3W****       0.957   0.000   0.000\n"
                                "ATOM  186a2  OH2 TIP3W****       9.000   0.000   0.000\n"
                                "ATOM  *****  H1  TIP3W****      19.000   0.000   0.000\n"
                                "CONECTA0000186a2\n");
  CHECK(frame.topology->residue == std::vector<uint32_t>{0, 0, 1, 1});
  CHECK(frame.topology->bonds() == Bonds{{0, 1}, {0, 2}});
}

TEST_CASE("Beads and virtual sites get their own radii, and no bonds", "[io]") {
  std::string gro = "title\n7\n";
  int serial = 0;
  for (const char* atom :
       {"    1DPPC   NC3", "    1DPPC   C1A", "    2W        W", "    3LYS     BB",
        "    4ALA     CB", "    4ALA   MCB1", "    5SOL     MW"}) {
    gro += text("{}{:5}{:8.3f}   0.000   0.000\n", atom, serial, 0.12 * serial);
    ++serial;
  }
  const Frame frame = read_text("a.gro", gro + "5 5 5\n");
  const Numbers radii = molecule::find_numbers(frame, "radius");
  CHECK(std::vector<float>(radii.begin(), radii.end()) ==
        std::vector{2.35F, 2.35F, 2.35F, 2.35F, 1.7F, 0.0F, 0.0F});
  CHECK(frame.topology->bonds().empty());
}

TEST_CASE("A damaged file of any of these formats is read or refused", "[io]") {
  const auto [name, whole] =
      GENERATE(table<std::string, std::string>({{"a.pqr", std::string(water_pqr)},
                                                {"a.crd", std::string(water_crd)},
                                                {"a.mol2", std::string(water_mol2)},
                                                {"a.sdf", std::string(water_sdf)},
                                                {"a.cif", std::string(dimer_cif)},
                                                {"a.data", std::string(water_data)},
                                                {"a.dump", std::string(water_dump)},
                                                {"a.rst7", std::string(water_restart)},
                                                {"a.mdcrd", std::string(water_mdcrd)},
                                                {"a.tpr", water_tpr(110)},
                                                {"b.tpr", water_tpr(129)},
                                                {"a.gsd", trimer_gsd()}}));
  const io::Opening context{.topology = molecule::make_topology({.count = 4}), .assembly = "2"};
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  size_t refused = 0;
  for (int trial = 0; trial < 150; ++trial) {
    std::string bytes =
        whole.substr(0, trial % 3 == 0 ? 1 + random() % whole.size() : whole.size());
    for (int i = 0; i < trial % 3; ++i)
      bytes[random() % bytes.size()] = "\n 09-.x\xff"[random() % 8];
    try {
      for (const Frame& frame : read_all(name, bytes, context)) {
        if (!frame.topology) continue;
        REQUIRE(frame.has_positions());
        for (const Bond& bond : frame.topology->bonds()) REQUIRE(bond.second < frame.count());
      }
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK(refused > 0);
}

}  // namespace corpuscle::test
