#include "molecule/selection.hpp"

#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <numbers>

#include "compute/backend.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "molecule/selection/parser.hpp"
#include "pipeline/particle_chooser.hpp"
#include "scene/registry.hpp"
#include "support/fixtures.hpp"
#include "support/selecting.hpp"

namespace corpuscle::test {
namespace {

using Indices = std::vector<uint32_t>;

}  // namespace

TEST_CASE("Selections choose what VMD's language says", "[selection]") {
  const Frame frame = read_text("peptide.pdb", peptide_pdb);
  const std::pair<const char*, Indices> cases[] = {
      {"none", {}},
      {"protein", {0, 1, 2, 3, 4, 5, 6, 7, 8}},
      {"backbone", {0, 1, 2, 3, 6, 7}},
      {"sidechain and noh", {4, 5}},
      {"water or ion", {9, 10}},
      {"hydrogen", {8}},
      {"name CA", {1, 7, 9}},
      {"element Ca", {9}},
      {"name \"C.\"", {1, 4, 5, 7, 9}},
      {"name 'C.'", {}},
      {"name == O", {3}},
      {"chain != A", {9, 10}},
      {"chain B to W", {9, 10}},
      {"index 0 to 2 7", {0, 1, 2, 7}},
      {"serial 1 11", {0, 10}},
      {"resid 2 101", {6, 7, 8, 9}},
      {"residue 3", {10}},
      {"fragment 1", {9}},
      {"altloc B", {5}},
      {"occupancy 0.7", {4}},
      {"occupancy <= 0.3", {5}},
      {"y -0.773", {4}},
      {"name O or name N and resname GLY", {3, 6}},
      {"(name O or name N) and resname GLY", {6}},
      {"not protein and not water", {9}},
      {"NAME CA AND Resname GLY", {7}},
      {"name N && !(resid 1)", {6}},
      {"x<1", {0}},
      {"20 <= beta < 40", {1, 2}},
      {"(x - 1.458)^2 + sqr(y) + z**2 < 0.01", {1}},
      {"beta > 5 + 4 * 10 and (mass > 12)", {4, 5}},
      {"-2^2 == -index", {4}},
      {"index % 5 == 0", {0, 5, 10}},
      {"within 1.5 of index 0", {0, 1}},
      {"exwithin 1.5 of index 0", {1}},
      {"within 1.1 of index 8 or index 10", {7, 8, 10}},
      {"exwithin 2.6 of water", {}},
      {"pbwithin 2.6 of water", {0, 10}},
      {"same residue as name HA2", {6, 7, 8}},
      {"same name as index 0", {0, 6}},
      {"name CA and same residue as within 1 of hydrogen", {7}},
      {"resname ne ALA", {6, 7, 8, 9, 10}},
      {"name eq resname", {9}},
      {"name ge O", {3, 10}},
      {"name =~ \"H.*\"", {8}},
      {"resid gt 2", {9, 10}},
      {"{index 0 ... 1}", {0, 1}},
      {"protein name CA", {1, 7}},
      {"alpha", {1, 7}},
      {"hydrophobic and carbon", {1, 2, 4, 5}},
      {"hetero", {9, 10}},
      {"ligand", {}},
      {"polar and heavy", {6, 7}},
      {"conformationB and name CB", {5}},
      {"atomicnumber 8 20", {3, 9, 10}},
      {"not bonded", {9, 10}},
      {"withinbonds 1 of index 2", {1, 2, 3, 6}},
      {"nearest 2 to index 8", {6, 7}},
      {"name N and nearest 1 to water", {6}},
      {"sequence AG and name CA", {1, 7}},
      {"sequence \"^G\"", {}},
      {"residuetype waters or backbonetype hydrogen", {8, 10}},
      {"pfrag -1", {9, 10}},
      {"name C4*", {}},
  };
  for (const auto& [expression, wanted] : cases) {
    INFO(expression);
    CHECK(select(frame, expression) == wanted);
  }
}

TEST_CASE("A mistake in a selection is pointed at", "[selection]") {
  const Frame frame = read_text("peptide.pdb", peptide_pdb);
  const std::tuple<std::string, size_t, const char*> cases[] = {
      {"", 0, "empty"},
      {"protien", 0, "Did you mean 'protein'"},
      {"protein and", 11, "ends"},
      {"name CA resid 5", 8, "'and' or 'or'"},
      {"name C*", 5, "double quotes"},
      {"name C.*", 5, "double quotes"},
      {"resname not SOL", 8, "before the keyword"},
      {"resname !SOL", 8, "before the keyword"},
      {"name CA ne CB", 8, "before the keyword"},
      {"name CA helix", 8, "'and' or 'or'"},
      {"name $x", 5, "variables"},
      {"structure helix", 10, "H G I E B T C"},
      {"ringsize 6 of all", 11, "'from'"},
      {"vol0 > 1", 0, "map"},
      {"name CA,CB", 5, "spaces"},
      {"resid 1-5", 6, "1 to 5"},
      {"resid 5 to 1", 11, "low to high"},
      {"(protein", 8, "bracket"},
      {"name \"C(\"", 5, "regular expression"},
      {"name \"CA", 5, "never closed"},
      {"within of water", 7, "distance"},
      {"x < name", 4, "text"},
      {"name > 3", 5, "text"},
      {"charge < 0", 0, "no charge"},
      {std::string(5000, '(') + "all", 200, "deeper"},
  };
  for (const auto& [expression, start, cause] : cases) {
    INFO(expression.substr(0, 40));
    try {
      select(frame, expression);
      FAIL("it was accepted");
    } catch (const molecule::SelectionError& mistake) {
      CHECK(mistake.start() == start);
      CHECK_THAT(mistake.cause(), ContainsSubstring(cause));
    }
  }
}

TEST_CASE("A selection by position follows the frame", "[selection]") {
  const Scratch scratch;
  const auto frames = read_frames(scratch.write(
      "a.xyz", argon_xyz({vec3(0), vec3(1), vec3(9)}) + argon_xyz({vec3(0), vec3(9), vec3(1)})));
  const molecule::Selection selection("element Ar and exwithin 2 of index 0", frames[0]);
  CHECK(selection.varies_by_frame());
  CHECK(selection.evaluate(frames[0]) == Indices{1});
  CHECK(selection.evaluate(frames[1]) == Indices{2});
  CHECK_FALSE(molecule::Selection("index 0 or not element Ar", frames[0]).varies_by_frame());
}

TEST_CASE("within and pbwithin agree with all pairs", "[selection]") {
  const double distance = GENERATE(0.8, 3.0, 7.0);
  const bool periodic = GENERATE(false, true);
  const auto points = random_points(400, 30, 11);
  const Frame frame = read_text("a.xyz", argon_xyz(points, "Lattice=\"20 0 0 6 18 0 -5 4 16\""));
  Indices wanted;
  const int images = periodic ? 3 : 0;
  for (uint32_t i = 0; i < points.size(); ++i) {
    double nearest = HUGE_VAL;
    for (int j = 0; j < 12; ++j) {
      for (int a = -images; a <= images; ++a) {
        for (int b = -images; b <= images; ++b) {
          for (int c = -images; c <= images; ++c) {
            nearest = std::min(
                nearest, glm::distance(dvec3(points[i]),
                                       dvec3(points[j]) + frame.cell->edges * dvec3(a, b, c)));
          }
        }
      }
    }
    if (nearest <= distance) wanted.push_back(i);
  }
  CHECK(select(frame, text("{}within {} of index < 12", periodic ? "pb" : "", distance)) == wanted);
}

TEST_CASE("Columns of a file can be selected by", "[selection]") {
  const Frame frame =
      read_text("a.xyz",
                "2\nProperties=pos:R:3:velo:R:3:type:I:1:phase:S:1:id:I:1\n"
                "0 0 0 3 4 0 1 solid 9007199254740\n1 1 1 0 0 -1 2 liquid 9007199254741\n");
  CHECK(select(frame, "velo == 5") == Indices{0});
  CHECK(select(frame, "vz < 0 and type 2 and phase liquid") == Indices{1});
  CHECK(select(frame, "id 9007199254741") == Indices{1});
}

TEST_CASE("Only the first alternate location is kept", "[selection]") {
  const Frame frame = read_text("peptide.pdb", peptide_pdb);
  Indices chosen = select(frame, "resid 1");
  molecule::drop_later_altlocs(*frame.topology, chosen);
  CHECK(chosen == Indices{0, 1, 2, 3, 4});
}

TEST_CASE("Classes of residues know the names of force fields", "[selection]") {
  const std::vector<std::string> names{"ASP", "ASH", "HSD",   "HSP",  "NLYS", "LYN", "DA",
                                       "GUA", "U3",  "TIP3P", "OPC3", "T4E",  "LIG"};
  std::string content = text("title\n{}\n", names.size());
  for (size_t i = 0; i < names.size(); ++i)
    content += text("{0:5}{1:5}   C1{0:5}{2:8.3f}   0.000   0.000\n", i + 1, names[i], 1.0 * i);
  const Frame frame = read_text("a.gro", content + "0 0 0\n");
  const std::pair<const char*, Indices> cases[] = {
      {"acidic", {0}},     {"basic", {3, 4}}, {"aromatic", {2, 3}},   {"purine", {6, 7}},
      {"pyrimidine", {8}}, {"cg", {7}},       {"water", {9, 10, 11}}, {"ligand", {12}}};
  for (const auto& [expression, wanted] : cases) {
    INFO(expression);
    CHECK(select(frame, expression) == wanted);
  }
}

TEST_CASE("Every single word can be evaluated, and yields to a column of its name", "[selection]") {
  const Frame peptide = read_text("peptide.pdb", peptide_pdb);
  for (const std::string& word : molecule::selection::single_words()) {
    INFO(word);
    CHECK(select(peptide, word).size() + select(peptide, "not " + word).size() == peptide.count());
  }
  const Frame frame = read_text(
      "a.xyz", "2\nProperties=pos:R:3:alpha:R:1:phase:S:1\n0 0 0 1 surface\n5 0 0 2 core\n");
  CHECK(select(frame, "alpha 2 and phase core surface") == Indices{1});
}

TEST_CASE("Rings are those without a bond across them", "[selection]") {
  // A ring of six fused with one of five, as in indole, and a tail. The six are a chair of height
  // 0.25.
  std::vector<vec3> positions;
  positions.reserve(10);
  for (int i = 0; i < 6; ++i)
    positions.emplace_back(std::cos(i * std::numbers::pi / 3), std::sin(i * std::numbers::pi / 3),
                           i % 2 == 0 ? 0.25 : -0.25);
  positions.insert(positions.end(), {{2, 2, 0}, {3, 1, 0}, {2, 0, 0}, {4, 1, 0}});
  Frame frame{.positions = Array(positions)};
  frame.topology = molecule::make_topology({.count = 10,
                                            .bonds = {{0, 1},
                                                      {1, 2},
                                                      {2, 3},
                                                      {3, 4},
                                                      {4, 5},
                                                      {5, 0},
                                                      {1, 6},
                                                      {6, 7},
                                                      {7, 8},
                                                      {8, 0},
                                                      {7, 9}}});
  CHECK(select(frame, "ringsize 5 from all") == Indices{0, 1, 6, 7, 8});
  CHECK(select(frame, "ringsize 6 from index > 3") == Indices{4, 5});
  CHECK(select(frame, "ringsize 9 from all").empty());
  CHECK(select(frame, "not maxringsize 6 from all") == Indices{9});
  CHECK(select(frame, "numbonds 3") == Indices{0, 1, 7});
  CHECK(select(frame, "index 3 and abs(pucker - 0.25 * sqrt(6)) < 1e-5") == Indices{3});
}

TEST_CASE("nearest agrees with all pairs", "[selection]") {
  const auto points = random_points(300, 30, 5);
  std::vector<std::pair<float, uint32_t>> ranked;
  for (uint32_t i = 10; i < points.size(); ++i) {
    ranked.emplace_back(INFINITY, i);
    for (int j = 0; j < 10; ++j)
      ranked.back().first = std::min(ranked.back().first, glm::distance(points[i], points[j]));
  }
  std::ranges::sort(ranked);
  const size_t count = GENERATE(1, 40, 1000);
  Indices wanted;
  for (size_t k = 0; k < std::min(count, ranked.size()); ++k) wanted.push_back(ranked[k].second);
  std::ranges::sort(wanted);
  CHECK(select(read_text("a.xyz", argon_xyz(points)), text("nearest {} to index < 10", count)) ==
        wanted);
}

BACKEND_TEST_CASE("Kernels choose and colour what the host does", "[selection]") {
  const auto backend = backend_under_test();
  const auto kernels = backend->make<molecule::MaskKernels>();
  const std::string expression = GENERATE(
      "within 5 of resname TRP", "exwithin 4 of (resid 10 to 20 and x > 50)",
      "pbwithin 9 of index 7", "within 3 of none", "same residue as within 3 of resname PHE",
      "same resname as (z < 8 and name CA)", "not hydrogen and 40 <= y < 50.5",
      "-50 >= charge or z 10 to 12 30 to 31", "not load 0.1 or mass > 20",
      "load == 0.3 and sqr(x) > 2500", "load > 0.1", "0.2 < load");
  const std::vector<Frame> frames = read_frames("builtin:demo/lysozyme.xtc");
  const auto topology = read_frames("builtin:demo/lysozyme.prmtop.gz")[0].topology;
  const auto frame_at = [&](size_t index) {
    Frame frame = frames[index];
    frame.topology = topology;
    frame.cell = Cell{{40, 0, 0, 8, 44, 0, 0, 5, 38}};
    frame.columns["load"] = number_column(mapped(indices_below(frame.count()), [&](uint32_t i) {
      return static_cast<float>(0.1 * static_cast<double>((i + index) % 5));
    }));
    return std::make_shared<const Frame>(std::move(frame));
  };
  const molecule::Selection selection(expression, *frame_at(0));
  REQUIRE(selection.suits_kernels());
  Settings settings(scene::layer_kind("spheres").parameters);
  settings.set("selection", expression);
  settings.set("colour_by", GENERATE("residue", "single"));
  pipeline::ParticleChooser chooser(*backend);
  for (const size_t index : {0, 41}) {
    const FramePointer frame = frame_at(index);
    const Indices wanted = select(*frame, expression);
    CHECK(std::ranges::equal(kernels->indices(selection.mask_by(*frame, *kernels)).host(), wanted));
    const pipeline::Particles on_host = pipeline::ParticleChooser().choose(frame, settings);
    const pipeline::Particles& found = chooser.choose(frame, settings);
    CHECK(std::ranges::equal(found.indices.host(), wanted));
    CHECK(std::ranges::equal(found.colours.host(), on_host.colours.host()));
    CHECK(found.key.entries == on_host.key.entries);
  }
}

}  // namespace corpuscle::test
