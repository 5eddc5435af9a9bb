#include <catch2/generators/catch_generators.hpp>

#include <numeric>
#include <set>

#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "scene/plots.hpp"
#include "scene/scene_file.hpp"
#include "support/analysing.hpp"
#include "support/cells.hpp"
#include "support/commands.hpp"
#include "support/desktop.hpp"
#include "support/drawing.hpp"

namespace corpuscle::test {
namespace {

/// Numbers the clusters by comparing all pairs.
std::vector<double> plain_clusters(const std::vector<vec3>& points, const std::optional<Cell>& cell,
                                   double cutoff) {
  std::vector<size_t> first(points.size());
  std::iota(first.begin(), first.end(), 0);
  for (size_t i = 0; i < points.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (first[i] == first[j] || image_distances(points[i], points[j], cell, cutoff).empty())
        continue;
      const auto [kept, merged] = std::minmax({first[i], first[j]});
      std::ranges::replace(first, merged, kept);
    }
  }
  std::set<std::pair<ptrdiff_t, size_t>> order;
  const auto key = [&](size_t each) { return std::pair(-std::ranges::count(first, each), each); };
  for (const size_t each : first) order.insert(key(each));
  std::vector<double> numbers;
  numbers.reserve(first.size());
  for (const size_t each : first)
    numbers.push_back(1 + std::distance(order.begin(), order.find(key(each))));
  return numbers;
}

struct ClustersFixture : AnalysisFixture {
  FramePointer clusters_of(const std::string& name, std::string_view content,
                           std::vector<Assignment> values) {
    return analysed("clusters", content, std::move(values), 0, name);
  }
};

void check_row(const Frame& frame, size_t row, const std::array<double, 6>& wanted) {
  for (size_t k = 0; k < wanted.size(); ++k) {
    CAPTURE(row, k);
    CHECK_THAT(frame.tables.at("clusters").columns[k].values.host()[row],
               WithinAbs(wanted[k], 1e-4));
  }
}

/// A pair across the face of a cube of 10, a triple within it, and one alone.
std::string three_clusters(float shift = 0) {
  return argon_xyz({{9.5, 5, 5}, {0.3, 5, 5}, {3, 3, 3}, {4, 3, 3}, {5 + shift, 3, 3}, {7, 8, 1}},
                   cell_keys(Cell{glm::dmat3(10)}));
}

}  // namespace

BACKEND_TEST_CASE_METHOD(ClustersFixture, "Clusters are those of all pairs, in any cell",
                         "[analysis]") {
  const int which = GENERATE(0, 1, 2, 3, 4);
  CAPTURE(which);
  const std::optional<Cell> cell = sample_cell(which);
  const std::vector<vec3> points = points_around(cell, which == 4 ? 12 : 300, 11);
  const FramePointer frame =
      clusters_of("a.extxyz", argon_xyz(points, cell_keys(cell)), {{"cutoff", 1.0}});
  const std::vector<double> wanted = plain_clusters(points, cell, 1);
  REQUIRE(std::ranges::max(wanted) > 2);
  CHECK(molecule::find_numbers(*frame, "cluster") == wanted);
  CHECK(frame->scalars.at("clusters") == std::ranges::max(wanted));
  CHECK(frame->scalars.at("largest") == std::ranges::count(wanted, 1));
}

BACKEND_TEST_CASE_METHOD(ClustersFixture, "Halos are linked by a share of the mean spacing",
                         "[analysis][halos]") {
  // Eight bodies in a cube of 10 have a mean spacing of 5.
  const std::string bodies =
      "Properties=mass:R:1:pos:R:3\n1 9.5 5 5\n3 0.3 5 5\n2 3 3 3\n2 3.9 3 3\n4 4.8 3 3\n"
      "9 5.9 3 3\n1 7 8 1\n1 7 8 7\n";
  const std::string periodic = text("8\n{} {}", cell_keys(Cell{glm::dmat3(10)}), bodies);
  FramePointer frame = clusters_of("a.extxyz", periodic, {{"linking", 0.2}, {"min_size", "2"}});
  CHECK_THAT(frame->scalars.at("cutoff"), WithinRel(1.0, 1e-12));
  CHECK(molecule::find_numbers(*frame, "cluster") == std::vector<double>{2, 2, 1, 1, 1, 0, 0, 0});
  CHECK(frame->scalars.at("clusters") == 2);
  CHECK(table_column(frame, "clusters", 6) == std::vector{8.0, 4.0});
  CHECK_THAT(table_column(frame, "clusters", 2)[0], WithinAbs(4.125, 1e-5));
  CHECK_THAT(table_column(frame, "clusters", 2)[1], WithinAbs(0.1, 1e-5));

  frame = clusters_of("a.extxyz", periodic, {{"linking", 0.2}, {"min_size", "4"}});
  CHECK((frame->tables.at("clusters").rows() == 0 && frame->scalars.at("largest") == 0));
  CHECK(molecule::find_numbers(*frame, "cluster") == std::vector<double>(8));
  frame = clusters_of("a.extxyz", "8\n" + bodies, {{"linking", 0.2}});
  CHECK_THAT(frame->scalars.at("cutoff"), WithinRel(0.2 * std::cbrt(9.2 * 5 * 6 / 8), 1e-6));
  frame = clusters_of("a.extxyz", argon_xyz({{0, 0, 0}, {8, 0, 0}, {0, 2, 0}, {1, 1, 0}}, ""),
                      {{"linking", 0.5}});
  CHECK_THAT(frame->scalars.at("cutoff"), WithinRel(1.0, 1e-6));
  CHECK_THROWS_WITH(clusters_of("a.extxyz", periodic, {{"linking", 0.2}, {"cutoff", 1.0}}),
                    ContainsSubstring("Give only one"));
}

BACKEND_TEST_CASE_METHOD(ClustersFixture,
                         "A cluster is measured unwrapped, and its centre put back", "[analysis]") {
  const FramePointer frame = clusters_of("a.extxyz", three_clusters(), {{"cutoff", 1.1}});
  check_row(*frame, 0, {1, 3, 4, 3, 3, std::sqrt(2.0 / 3)});
  check_row(*frame, 1, {2, 2, 9.9, 5, 5, 0.4});
  check_row(*frame, 2, {3, 1, 7, 8, 1, 0});

  scene.apply(Edit::set("modifiers.0.selection", "not index 3"));
  CHECK(molecule::find_numbers(*scene.sources()[0].frame(0), "cluster") ==
        std::vector<double>{1, 1, 2, 0, 3, 4});
  scene.apply(Edit::set("modifiers.0.selection", "none"));
  CHECK(molecule::find_numbers(*scene.sources()[0].frame(0), "cluster") == std::vector<double>(6));
  CHECK(scene.sources()[0].frame(0)->tables.at("clusters").rows() == 0);
  scene.apply(Edit::set("modifiers.0.selection", "all"));
  scene.apply(Edit::set("modifiers.0.cutoff", 1e6));
  CHECK_THROWS_WITH(scene.sources()[0].frame(0), ContainsSubstring("shorter cutoff"));
}

BACKEND_TEST_CASE_METHOD(ClustersFixture, "A slab is unwrapped only across itself", "[analysis]") {
  constexpr int side = 64;
  std::vector<vec3> points;
  for (int i = 0; i < 2 * side * side; ++i) {
    const ivec3 site(i % side, i / side % side, i / (side * side));
    points.emplace_back(site.x + 0.5, site.y + 0.5, site.z == 0 ? 0.75 : side - 0.25);
  }
  const FramePointer frame = clusters_of(
      "a.extxyz", argon_xyz(points, cell_keys(Cell{glm::dmat3(side)})), {{"cutoff", 1.1}});
  CHECK(frame->scalars.at("clusters") == 1);
  check_row(*frame, 0,
            {1, 2 * side * side, 0.5 * side, 0.5 * side, 0.25,
             std::sqrt((side * side - 1) / 6.0 + 0.25)});
}

BACKEND_TEST_CASE_METHOD(ClustersFixture, "Bonds join atoms, whose masses weigh the centre",
                         "[analysis]") {
  const FramePointer frame =
      clusters_of("a.pdb",
                  "CRYST1   10.000   10.000   10.000  90.00  90.00  90.00 P 1           1\n"
                  "HETATM    1  C   CMO A   1       9.600   5.000   5.000  1.00  0.00           C\n"
                  "HETATM    2  O   CMO A   1       0.700   5.000   5.000  1.00  0.00           O\n"
                  "HETATM    3 AR    AR A   2       2.500   5.000   5.000  1.00  0.00          AR\n"
                  "CONECT    1    2\n",
                  {{"by", "bonds"}});
  scene.apply(Edit::set("sources.0.periodic", "on"));
  const std::vector<double> masses = molecule::find_numbers(*frame, "mass");
  const double share = masses[1] / (masses[0] + masses[1]);
  const FramePointer periodic = scene.sources()[0].frame(0);
  CHECK(molecule::find_numbers(*periodic, "cluster") == std::vector<double>{1, 1, 2});
  check_row(*periodic, 0, {1, 2, 1.1 * share - 0.4, 5, 5, 1.1 * std::sqrt(share * (1 - share))});
}

BACKEND_TEST_CASE_METHOD(ClustersFixture, "Modifiers run in their order, and a scene keeps them",
                         "[analysis]") {
  clusters_of("a.extxyz", three_clusters(), {{"cutoff", 1.1}});
  scene.apply(Edit::add("modifiers", "clusters", {{"cutoff", 0.5}, {"selection", "cluster 1"}}));
  const auto numbers = [&] {
    return molecule::find_numbers(*scene.sources()[0].frame(0), "cluster");
  };
  CHECK(numbers() == std::vector<double>{0, 0, 1, 2, 3, 0});
  scene::save_scene(scene, scratch.path("a.toml"));
  scene.apply(Edit::set("modifiers.1.enabled", false));
  CHECK(numbers() == std::vector<double>{2, 2, 1, 1, 1, 3});

  for (const Edit& edit : scene::read_scene(scratch.path("a.toml"), Progress())) scene.apply(edit);
  CHECK(numbers() == std::vector<double>{0, 0, 1, 2, 3, 0});
  scene.apply(Edit::move("modifiers.1", 0));
  CHECK_THROWS_AS(numbers(), pipeline::ModifierError);
  scene.apply(Edit::remove("sources.0"));
  CHECK(scene.modifiers().empty());
}

BACKEND_TEST_CASE_METHOD(DrawingFixture, "A surface of the largest cluster follows a live droplet",
                         "[analysis]") {
  scene.apply(Edit::add("sources", "md",
                        {{"atoms", int64_t{500}},
                         {"density", 0.1},
                         {"temperature", 0.5},
                         {"thermostat", "langevin"},
                         {"steps_per_frame", int64_t{1000}}}));
  scene.apply(Edit::add("modifiers", "clusters"));
  scene.apply(Edit::add("layers", "surface", {{"selection", "cluster 1"}}));
  scene.apply(Edit::add("layers", "measure", {{"quantity", "gyration"}, {"first", "cluster 1"}}));
  scene::Plots plots;
  const auto play = [&] {
    do {
      evaluator.update(scene, 1, false);
      plots.update(scene, evaluator);
      std::this_thread::yield();
    } while (evaluator.busy() || plots.is_busy());
  };
  std::vector<size_t> sizes;
  for (const int64_t frame : {1, 2, 8}) {
    scene.apply(Edit::set("timeline.frame", frame));
    play();
    REQUIRE(status(0).error.empty());
    CHECK(std::cmp_equal(status(0).frame->index, frame));
    CHECK(status(0).geometry.links > 0);
    const std::span<const vec3> positions = status(0).frame->positions.host();
    const std::vector<double> wanted =
        plain_clusters({positions.begin(), positions.end()}, status(0).frame->cell, 1.5);
    CHECK(
        std::cmp_equal(sizes.emplace_back(status(0).chosen.size()), std::ranges::count(wanted, 1)));
  }
  CHECK(sizes.back() > sizes.front());
  CHECK(plots.all().front().series().values.back() == sizes.back());
  CHECK(plots.all().back().error().empty());
  CHECK(plots.all().back().series().frames.back() == 8);
}

TEST_CASE_METHOD(CommandFixture, "The commands take clusters from flags", "[commands]") {
  scratch.write("a.extxyz", three_clusters() + three_clusters(1));
  json result = result_of({"analyse", "clusters", "a.extxyz", "--cutoff", "1.1", "-o", "a.csv"});
  CHECK(result["clusters"] == 3);
  CHECK(result["largest"] == 3);
  CHECK(scratch.read("a.csv").starts_with("cluster,size,x,y,z,gyration,mass\n1,3,4,3,3,0.81649"));

  result = result_of(
      {"analyse", "clusters", "a.extxyz", "--cutoff", "1.1", "--frames", ":", "-o", "a.csv"});
  CHECK(result["clusters"] == 3.5);
  CHECK(result["by_frame"]["largest"] == json{3, 2});
  CHECK_THAT(scratch.read("a.csv"),
             ContainsSubstring("frame,cluster,") && ContainsSubstring("\n1,4,1,7,8,1,0,39.948"));

  result_of({"analyse", "clusters", "a.extxyz", "--cutoff", "1.1", "--select", "x < 9", "-o",
             "b.extxyz"});
  CHECK(read_frames(scratch.path("b.extxyz"))[0].column("cluster")->values.host()[0] == 0);

  result = result_of({"measure", "a.extxyz", "--modify", "clusters", "--set",
                      "modifiers.clusters.cutoff=1.1", "--gyration", "cluster 1"});
  CHECK(result["measures"][0]["values"] == json{3, 2});
  CHECK_THAT(result["measures"][1]["values"][0].get<double>(), WithinAbs(std::sqrt(2.0 / 3), 1e-5));
  CHECK(run({"analyse", "a.extxyz"}) == 2);
  CHECK_THAT(err, ContainsSubstring("The kinds are: clusters"));
  CHECK(run({"analyse", "clusters", "a.extxyz", "--cutof", "1"}) == 2);
}

TEST_CASE("Clusters have a panel, a plot and a table", "[window]") {
  const Scratch scratch;
  scratch.write("a.extxyz", three_clusters() + three_clusters(1));
  Desktop window(scratch, {"a.extxyz", "--set", "timeline.playing=false"});
  const auto shows = [&](const std::string& control, const std::string& words) {
    window.until(words, [&](Report& now) { return now["controls"][control]["help"] == words; });
  };
  window.click("modifiers.add");
  window.click("modifiers.add.clusters");
  window.set_slider("modifiers.0.cutoff", "1.1");
  shows("modifiers.0.status", "Largest cluster: 3, Clusters: 3, Cutoff: 1.1 Å");
  shows("tables.0", "Clusters, 3 rows");
  CHECK(window.settle()["plots"] == json::parse("[[3, 2]]"));
  window.click("tables.0.save");
  window.answer_dialog("table.csv");
  window.settle();
  CHECK(scratch.read("table.csv").starts_with("cluster,size,x,y,z,gyration,mass\n1,3,"));

  window.click("modifiers.0");
  window.click("modifiers.add");
  window.click("modifiers.add.clusters");
  window.click("modifiers.1.up");
  CHECK(window.settle()["modifiers"][1]["cutoff"] == 1.1);
  window.click("modifiers.0.enabled");
  shows("modifiers.0.status", "Switched off.");
  window.press("ctrl+z");
  CHECK(window.settle()["modifiers"][0]["enabled"] == true);
  CHECK(window.quit() == 0);
}

}  // namespace corpuscle::test
