// The analyses that count: g(r), contacts, density maps and profiles.
#include <catch2/generators/catch_generators.hpp>

#include <numbers>

#include "app/bench/plain_analysis.hpp"
#include "support/analysing.hpp"
#include "support/cells.hpp"

namespace corpuscle::test {
namespace {

/// A GRO frame of residues that have one atom each, in a cube of 20 Å.
std::string beads_gro(const std::vector<vec3>& places) {
  std::string content = text("beads\n{}\n", places.size());
  for (size_t i = 0; i < places.size(); ++i)
    content += text("{:5}BEA     C1{:5}{:8.3f}{:8.3f}{:8.3f}\n", i + 1, i + 1, places[i].x / 10,
                    places[i].y / 10, places[i].z / 10);
  return content + "   2.0 2.0 2.0\n";
}

}  // namespace

BACKEND_TEST_CASE_METHOD(AnalysisFixture, "g(r) counts all pairs and images, in any cell",
                         "[analysis]") {
  const int which = GENERATE(1, 2, 3, 4);
  const bool is_unlike = GENERATE(false, true);
  CAPTURE(which, is_unlike);
  const Sample sample{points_around(sample_cell(which), which == 4 ? 12 : 150, 12),
                      sample_cell(which)};
  const size_t centres = is_unlike ? 8 : sample.points.size();
  const size_t first_other = is_unlike ? 5 : 0;
  const FramePointer frame = analysed("rdf", sample.xyz(),
                                      {{"cutoff", 2.5},
                                       {"bins", int64_t{5}},
                                       {"selection", text("index < {}", centres)},
                                       {"with", is_unlike ? "index >= 5" : ""}});
  std::vector<double> pairs(5);
  std::vector<double> coordinations(sample.points.size());
  for (size_t i = 0; i < centres; ++i) {
    for (const app::PlainNeighbour& each : app::plain_neighbours(*frame, i, 2.5)) {
      if (each.index < first_other) continue;
      ++coordinations[i];
      ++pairs[static_cast<size_t>(2 * glm::length(each.offset))];
    }
  }
  CHECK(molecule::find_numbers(*frame, "coordination") == coordinations);
  const double density = static_cast<double>(centres * (sample.points.size() - first_other)) /
                         glm::determinant(sample.cell->edges);
  for (int k = 0; k < 5; ++k) {
    const double shell = std::numbers::pi / 6 * (std::pow(k + 1, 3) - std::pow(k, 3));
    CHECK_THAT(table_column(frame, "rdf", 1)[k], WithinAbs(pairs[k] / density / shell, 1e-9));
  }
}

BACKEND_TEST_CASE_METHOD(AnalysisFixture,
                         "A cutoff that is left out lies after the first shell, in any unit",
                         "[analysis]") {
  const auto [structure, neighbours] =
      GENERATE(table<std::string, int>({{"fcc", 12}, {"sc", 6}, {"bcc", 14}}));
  const double scale = GENERATE(1e-3, 2.5, 4e4);
  CAPTURE(structure, scale);
  const FramePointer frame = analysed(
      "rdf", crystal(structure, 6).with_noise(0.04F, 2).transformed(glm::dmat3(scale)).xyz());
  CHECK_THAT(frame->scalars.at("mean_coordination"), WithinAbs(neighbours, 0.05));
  CHECK_THAT(table_column(frame, "rdf", 0).back(),
             WithinRel(3 * frame->scalars.at("cutoff"), 0.01));
  scene.apply(Edit::set("modifiers.0.cutoff", 100 * scale));
  CHECK_THROWS_WITH(scene.sources()[0].frame(0), ContainsSubstring("shorter cutoff"));
}

BACKEND_TEST_CASE_METHOD(AnalysisFixture,
                         "Random points in a plane have a g(r) of 1, as a mean over frames",
                         "[analysis]") {
  std::string content;
  for (unsigned seed = 0; seed < 20; ++seed) {
    Sample plane{random_points(500, 20, seed), Cell::flat({20, 20}, 7)};
    for (vec3& point : plane.points) point.z = 0;
    content += plane.xyz();
  }
  for (const double g : table_column(
           analysed("rdf", content, {{"cutoff", 4.0}, {"bins", int64_t{4}}, {"over_frames", true}}),
           "rdf", 1))
    CHECK_THAT(g, WithinAbs(1, 0.02));
  // Their noise is no first minimum, so the cutoff holds the seventh neighbour of half of them.
  CHECK_THAT(analysed("rdf", content)->scalars.at("mean_coordination"), WithinAbs(6.7, 0.5));
}

BACKEND_TEST_CASE_METHOD(AnalysisFixture,
                         "Contacts have their share of the frames, also across the cell",
                         "[analysis]") {
  const std::string content = beads_gro({{1, 5, 5}, {18, 5, 5}, {4, 5, 5}, {10, 15, 5}}) +
                              beads_gro({{1, 5, 5}, {18, 5, 5}, {10, 12, 5}, {10, 15, 5}});
  FramePointer frame = analysed("contacts", content, {}, 0, "a.gro");
  CHECK(table_column(frame, "contacts", 0) == std::vector<double>{0, 0, 2});
  CHECK(table_column(frame, "contacts", 1) == std::vector<double>{1, 2, 3});
  CHECK(table_column(frame, "contacts", 2) == std::vector<double>{1, 0.5, 0.5});
  CHECK(molecule::find_numbers(*frame, "contacts") == std::vector<double>{2, 1, 1, 0});
  frame =
      analysed("contacts", content, {{"selection", "index 1 3"}, {"with", "index 0"}}, 1, "a.gro");
  CHECK(table_column(frame, "contacts", 0) == std::vector<double>{1});
  CHECK(table_column(frame, "contacts", 1) == std::vector<double>{0});
  CHECK(molecule::find_numbers(*frame, "contacts") == std::vector<double>{1, 1, 0, 0});
  CHECK(analysed("contacts", content, {{"cutoff", 1.0}}, 0, "a.gro")->scalars.at("contacts") == 0);
}

BACKEND_TEST_CASE_METHOD(AnalysisFixture, "A density map holds each particle where it was",
                         "[analysis]") {
  const bool has_cell = GENERATE(false, true);
  const std::optional<Cell> cell = has_cell ? std::optional(Cell{glm::dmat3(40)}) : std::nullopt;
  const FramePointer frame = analysed("density",
                                      Sample{{{1, 3, 5}, {21, 3, 5}}, cell}.xyz() +
                                          Sample{{{1.5, 2.5, 5}, {-7, 33, 5}}, cell}.xyz(),
                                      {{"spacing", 2.0}});
  const Grid& map = frame->grid.value();
  const auto at = [&](dvec3 place) {
    return map.values.host()[map.lattice.index(
        glm::round(glm::inverse(map.lattice.steps) * (place - map.lattice.origin)))];
  };
  CHECK(at({1, 3, 5}) == 1.0 / 8);
  CHECK(at({21, 3, 5}) == 0.5 / 8);
  CHECK(at({has_cell ? 33 : -7, 33, 5}) == 0.5 / 8);
  CHECK(std::accumulate(map.values.host().begin(), map.values.host().end(), 0.0) == 2.0 / 8);
  scene.apply(Edit::set("modifiers.0.spacing", 1e-4));
  CHECK_THROWS_WITH(scene.sources()[0].frame(0), ContainsSubstring("voxels is too large"));
}

BACKEND_TEST_CASE_METHOD(AnalysisFixture,
                         "A profile gives a slab's density, and the mean of a column",
                         "[analysis]") {
  const Cell cell{{2, 0, 0, 1, 5, 0, 0, 0, 8}};
  const std::string content = Sample{{{0, 1, 1}, {1, 2, 9.5}, {0, 4, 5}}, cell}.xyz() +
                              Sample{{{0, 6, 1}, {1, 2, 5}, {0, 4, -3}}, cell}.xyz();
  FramePointer frame =
      analysed("profile", content, {{"bins", int64_t{4}}, {"column", "number_density"}});
  CHECK(table_column(frame, "profile", 0) == std::vector<double>{1, 3, 5, 7});
  CHECK(table_column(frame, "profile", 1) == std::vector<double>{0.1, 0, 0.05, 0});
  frame = analysed("profile", content, {{"bins", int64_t{4}}});
  CHECK_THAT(table_column(frame, "profile", 1)[0], WithinRel(0.1 * 39.948, 1e-4));
  const std::vector<double> means = table_column(
      analysed("profile", content, {{"bins", int64_t{4}}, {"column", "y"}, {"over_frames", true}}),
      "profile", 1);
  CHECK_THAT(means[0], WithinAbs(3, 1e-9));
  CHECK(std::isnan(means[1]));
  CHECK_THAT(means[2], WithinAbs(10.0 / 3, 1e-9));
}

BACKEND_TEST_CASE_METHOD(AnalysisFixture, "Particles without masses have a profile of their number",
                         "[analysis]") {
  const std::string content = "3\nLattice=\"2 0 0 0 5 0 0 0 8\"\n1 0 1 1\n1 1 2 1.5\n2 0 4 5\n";
  const FramePointer frame = analysed("profile", content, {{"bins", int64_t{4}}});
  CHECK(frame->tables.at("profile").columns[1].name == "number_density");
  CHECK(table_column(frame, "profile", 1) == std::vector<double>{0.1, 0, 0.05, 0});
}

BACKEND_TEST_CASE_METHOD(AnalysisFixture, "A profile by radius gives a Plummer sphere's density",
                         "[analysis]") {
  scene.apply(Edit::add("sources", "gravity", {{"bodies", int64_t{30'000}}}));
  scene.apply(Edit::add("modifiers", "profile", {{"along", "r"}, {"bins", int64_t{24}}}));
  const FramePointer frame = scene.sources()[0].frame(0);
  const double scale = 3 * std::numbers::pi / 16;
  for (size_t k = 4; k < 16; ++k) {
    const double r = table_column(frame, "profile", 0)[k];
    CHECK_THAT(table_column(frame, "profile", 1)[k],
               WithinRel(0.75 / std::numbers::pi / std::pow(scale, 3) *
                             std::pow(1 + r * r / scale / scale, -2.5),
                         0.12));
  }
}

BACKEND_TEST_CASE_METHOD(AnalysisFixture,
                         "A rotation curve is about the disc's own axis and centre", "[analysis]") {
  const dvec3 first = glm::normalize(dvec3(1, 2, 0));
  const dvec3 second = glm::normalize(glm::cross(first, dvec3(1, 0, 3)));
  std::string content = "400\nProperties=species:S:1:pos:R:3:velo:R:3\n";
  for (int k = 0; k < 400; ++k) {
    const double angle = std::numbers::pi / 20 * k;
    const int radius = 1 + k / 40;
    const dvec3 place =
        dvec3(30, -8, 4) + 1.0 * radius * (std::cos(angle) * first + std::sin(angle) * second);
    const dvec3 velocity =
        dvec3(5, 6, 7) + 2.0 * (std::cos(angle) * second - std::sin(angle) * first);
    content += text("Ar {} {} {} {} {} {}\n", place.x, place.y, place.z, velocity.x, velocity.y,
                    velocity.z);
  }
  const FramePointer frame =
      analysed("profile", content, {{"along", "r"}, {"column", "rotation"}, {"bins", int64_t{5}}});
  const double unit = molecule::find_numbers(*frame, "velo_z")[0] / (7 + 2 * second.z);
  for (const double speed : table_column(frame, "profile", 1))
    CHECK_THAT(speed, WithinRel(2 * unit, 1e-4));
}

BACKEND_TEST_CASE_METHOD(AnalysisFixture, "An expression makes a column, and hides none",
                         "[analysis]") {
  const std::string content = Sample{{{3, 4, 0}, {0, 0, 2}, {1, 0, 0}}}.xyz();
  const FramePointer frame =
      analysed("expression", content, {{"name", "reach"}, {"selection", "index < 2"}});
  CHECK(molecule::find_numbers(*frame, "reach") == std::vector<double>{5, 2, 0});
  CHECK(frame->scalars.at("mean") == 3.5);
  CHECK_THROWS_WITH(analysed("expression", content, {{"name", "mass"}}),
                    ContainsSubstring("already"));
  CHECK_THROWS_WITH(analysed("expression", content, {{"expression", "1 / x"}}),
                    ContainsSubstring("index 1"));
  CHECK_THROWS_WITH(analysed("expression", content, {{"expression", "x y"}}),
                    ContainsSubstring("operator"));
}

}  // namespace corpuscle::test
