#include "molecule/selection.hpp"

#include <catch2/generators/catch_generators.hpp>

#include <algorithm>

#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

using Indices = std::vector<uint32_t>;

Indices select(const Frame& frame, std::string_view expression) {
  return Selection(expression, frame).evaluate(frame);
}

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
      {"protein name CA", 8, "'and' or 'or'"},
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
    } catch (const SelectionError& mistake) {
      CHECK(mistake.start() == start);
      CHECK_THAT(mistake.cause(), ContainsSubstring(cause));
    }
  }
}

TEST_CASE("A selection by position follows the frame", "[selection]") {
  const Scratch scratch;
  const auto frames = read_frames(scratch.write(
      "a.xyz", argon_xyz({vec3(0), vec3(1), vec3(9)}) + argon_xyz({vec3(0), vec3(9), vec3(1)})));
  const Selection selection("element Ar and exwithin 2 of index 0", frames[0]);
  CHECK(selection.varies_by_frame());
  CHECK(selection.evaluate(frames[0]) == Indices{1});
  CHECK(selection.evaluate(frames[1]) == Indices{2});
  CHECK_FALSE(Selection("index 0 or not element Ar", frames[0]).varies_by_frame());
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
  drop_later_altlocs(*frame.topology, chosen);
  CHECK(chosen == Indices{0, 1, 2, 3, 4});
}

}  // namespace corpuscle::test
