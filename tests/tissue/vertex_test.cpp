#include <catch2/generators/catch_generators.hpp>

#include <algorithm>

#include "scene/registry.hpp"
#include "support/tissues.hpp"
#include "tissue/vertex/voronoi_mesh.hpp"

namespace corpuscle::test {
namespace {

std::unique_ptr<pipeline::Simulation> open_vertex(Backend& backend,
                                                  std::vector<Assignment> values) {
  return open_run(scene::source_kind("vertex"), backend, std::move(values));
}

}  // namespace

BACKEND_TEST_CASE("The vertex model starts as the Voronoi tessellation", "[tissue][vertex]") {
  const auto backend = backend_under_test();
  const std::vector<Assignment> values{{"cells", "300"},
                                       {"model", GENERATE("random", "hexagonal", "square")},
                                       {"types", "2"},
                                       {"tension", "0.2"}};
  const auto vertex = open_vertex(*backend, values);
  CHECK_THAT(reading(*vertex, "potential_energy"),
             WithinRel(reading(*open_tissue(*backend, values), "potential_energy"), 1e-5));
  advance(*vertex, 300);
  CHECK(std::abs(vertex->audit()[0].value) < 1e-6);
  CHECK(vertex->audit()[1].value == 0);
  CHECK_THROWS_WITH(open_vertex(*backend, {{"t1_length", "1"}}),
                    ContainsSubstring("quarter of a cell"));
}

BACKEND_TEST_CASE_METHOD(
    TissueFixture,
    "A mesh keeps Euler's formula and fills its box through 100,000 steps with events",
    "[tissue][vertex][long]") {
  load_run("vertex", {{"cells", "100"}, {"p0", "3.9"}, {"v0", "0.2"}}, 0);
  size_t removed = 0;
  for (int round = 0; round < 200; ++round) {
    const size_t before = system->size();
    advance(500);
    removed += before - system->size();
    const double excess = static_cast<double>(system->size()) / 100;
    system->turn_over(0.02 / (excess * excess), 0.02 * excess * excess, clock);
    const tissue::Tissue now = system->contents();
    REQUIRE(now.mesh.spots.size() == 2 * now.cells.size());
    REQUIRE(tissue::is_sound(now.mesh, now.cells.size()));
    REQUIRE_THAT(system->sums().area, WithinRel(100, 1e-5));
  }
  CHECK(removed > 300);
  CHECK(clock.next_id > 400);
  CHECK(clock.gained_neighbours > 5000);
}

BACKEND_TEST_CASE("The brush pins, drags, divides and removes the cells of a mesh",
                  "[tissue][vertex]") {
  const auto backend = backend_under_test();
  const auto run =
      open_vertex(*backend, {{"model", "hexagonal"}, {"cells", "144"}, {"p0", "3.7"}, {"v0", "0"}});
  const auto place_of = [&](size_t cell) { return dvec3(run->frame().positions.host()[cell]); };
  const auto use = [&](const char* tool, dvec3 at,
                       pipeline::Stroke::Phase phase = pipeline::Stroke::Phase::press) {
    run->use({tool, phase, at, 0.1});
  };
  const dvec3 pinned = place_of(14);
  const dvec3 held = place_of(76);
  use("pin", pinned);
  use("drag", held);
  use("drag", {2.5, 0, 0}, pipeline::Stroke::Phase::move);
  advance(*run, 1000);
  use("drag", {0, 0, 0}, pipeline::Stroke::Phase::release);
  advance(*run, 1);
  CHECK(glm::distance(place_of(14), pinned) < 1e-5);
  CHECK(glm::distance(place_of(76), held + dvec3(2.5, 0, 0)) < 0.3);

  use("divide", place_of(100));
  const Frame frame = run->frame();
  REQUIRE(frame.count() == 145);
  CHECK_THAT(frame.column("area")->values.host()[144], WithinAbs(0.5, 0.15));
  use("remove", place_of(120));
  advance(*run, 500);
  const Frame after = run->frame();
  CHECK((after.count() == 144 && !contains(after.ids.host(), 120)));
}

BACKEND_TEST_CASE("FIRE takes a solid of hexagons back to its lattice", "[tissue][vertex]") {
  const auto backend = backend_under_test();
  std::vector<Assignment> values{
      {"model", "hexagonal"}, {"cells", "64"}, {"p0", "3.5"}, {"dynamics", "brownian"}};
  const auto run = open_vertex(*backend, values);
  advance(*run, 100);
  CHECK(reading(*run, "rms_force") > 0.05);
  values.back().value = "fire";
  run->set_parameters(assigned(Settings(scene::source_kind("vertex").parameters), values));
  advance(*run, 5000);
  CHECK(reading(*run, "max_force") <= 1e-4);
  CHECK_THAT(reading(*run, "potential_energy"), WithinRel(64 * std::pow(3.722419 - 3.5, 2), 1e-4));
}

}  // namespace corpuscle::test
