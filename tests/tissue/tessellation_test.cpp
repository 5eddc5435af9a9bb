#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <numbers>
#include <utility>

#include "app/bench/plain.hpp"
#include "support/tissues.hpp"
#include "tissue/faults.hpp"
#include "tissue/models.hpp"

namespace corpuscle::test {

BACKEND_TEST_CASE_METHOD(
    TissueFixture,
    "Random cells have the polygons of clipping and the forces of finite differences", "[tissue]") {
  const dvec2 sides = GENERATE(dvec2(15, 15), dvec2(29.3, 9.1));
  params = {.ka = 1.3,
            .kp = 0.7,
            .types = 3,
            .tensions = {0.02, 0.05, 0.2, 0.05, 0, -0.12, 0.2, -0.12, 0},
            .area0 = {0.9, 1, 1.1},
            .p0 = {3.6, 3.8, 4}};
  load(scattered(260, sides, 1), sides);
  check_invariants();
  check_polygons();
  check_forces(3);
}

BACKEND_TEST_CASE_METHOD(TissueFixture,
                         "A step moves each cell by its force, whatever its ring's length",
                         "[tissue]") {
  std::vector<dvec2> points = scattered(GENERATE(240, 245, 251), dvec2(15), 2);
  std::erase_if(points, [](dvec2 point) { return glm::distance(point, dvec2(7)) < 2.2; });
  for (int k = 0; k < 21; ++k)
    points.push_back(7.0 + 2.0 * dvec2(std::cos(0.3 * k), std::sin(0.3 * k)));
  points.emplace_back(7.01, 7);
  params = {.types = 2, .tensions = {0.02, 0.2, 0.2, -0.05}, .v0 = {0, 0}, .dt = 1e-4};
  load(points, dvec2(15));
  REQUIRE(system->reports().back().shape.neighbours > 16);
  const app::PlainTissue plain(*system, params);
  advance(1);
  check_invariants();
  const std::vector<tissue::CellState> cells = system->contents().cells;
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    const dvec2 velocity = dvec2(cells[cell].travel) * box * 0x1p-32 / params.dt;
    const dvec2 exact = plain.force(cell);
    CAPTURE(cell, exact.x, exact.y);
    REQUIRE(glm::distance(velocity, exact) < 1e-4 * (1 + glm::length(exact)));
  }
}

BACKEND_TEST_CASE_METHOD(TissueFixture,
                         "Lattices are exact, feel no force, and stay right as they break up",
                         "[tissue]") {
  const bool is_square = GENERATE(true, false);
  const dvec2 sides = GENERATE(dvec2(0), dvec2(11.3, 12.9));
  const CellCentres centres =
      tissue::make_cell_centres({.points = is_square ? tissue::TissuePlan::Points::square
                                                     : tissue::TissuePlan::Points::hexagonal,
                                 .cells = 144,
                                 .box = dvec3(sides, 0)});
  load({centres.positions.begin(), centres.positions.end()}, centres.box);
  check_invariants();
  check_polygons();
  for (const tissue::CellReport& report : system->reports()) {
    REQUIRE(report.shape.neighbours == 6);
    REQUIRE(glm::length(report.force) < 1e-5);
    if (sides == dvec2(0))
      REQUIRE_THAT(report.shape.shape_index(),
                   WithinAbs(is_square ? 4 : std::sqrt(8 * std::sqrt(3)), 1e-5));
  }
  if (sides == dvec2(0) && !is_square)
    CHECK_THAT(glm::length(system->sums().psi6), WithinRel(centres.positions.size(), 1e-5));
  for (int round = 0; round < 10; ++round) {
    advance(3);
    check_invariants();
  }
}

BACKEND_TEST_CASE_METHOD(
    TissueFixture,
    "Points a few parts from a lattice, and twelve on one circle, agree on every tie", "[tissue]") {
  const dvec2 sides = GENERATE(dvec2(16, 16), dvec2(16, 23.7));
  std::vector<dvec2> points = scattered(256, dvec2(3), 2);
  for (size_t i = 0; i < points.size(); ++i)
    points[i] = (dvec2(i % 16, i / 16) / 16.0 + glm::floor(points[i]) * 0x1p-32) * sides;
  load(points, sides);
  check_invariants();
  check_polygons();

  points = scattered(256, sides, 3);
  std::erase_if(points, [](dvec2 point) { return glm::distance(point, dvec2(8)) < 1.5; });
  for (dvec2 arm : {dvec2(5, 0), dvec2(4, 3), dvec2(3, 4)}) {
    for (int turn = 0; turn < 4; ++turn) points.push_back(8.0 + (arm = {-arm.y, arm.x}) / 4.0);
  }
  load(points, sides);
  check_invariants();
  check_polygons();
}

BACKEND_TEST_CASE_METHOD(
    TissueFixture, "Points that nearly coincide have the right cells, and part without a jump",
    "[tissue]") {
  const double apart = GENERATE(1e-3, 1e-6, 2e-8);
  std::vector<dvec2> points = scattered(200, dvec2(14), 4);
  for (const dvec2 step : {dvec2(1, 0.3), dvec2(2, 0.6), dvec2(-0.4, 1)})
    points.push_back(points[0] + apart * step);
  points.push_back(points[1] + dvec2(0, apart));
  load(points, dvec2(14));
  check_invariants();
  check_polygons();
  advance(1);
  check_invariants();
  CHECK(clock.limited_moves >= 2);
  for (const tissue::CellState& cell : system->contents().cells)
    REQUIRE(glm::length(dvec2(cell.travel) * box * 0x1p-32) < 0.5);
}

BACKEND_TEST_CASE_METHOD(TissueFixture, "A cell may have hundreds of neighbours, and lose them",
                         "[tissue]") {
  constexpr size_t around = 300;
  std::vector<dvec2> points = scattered(900, dvec2(30), 5);
  std::erase_if(points, [](dvec2 point) {
    return glm::distance(point, dvec2(1)) < 3.2 || glm::distance(point, dvec2(31, 1)) < 3.2 ||
           glm::distance(point, dvec2(1, 31)) < 3.2 || glm::distance(point, dvec2(31)) < 3.2;
  });
  for (size_t k = 0; k < around; ++k) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(k) / around;
    points.push_back(1.0 + 3.0 * dvec2(std::cos(angle), std::sin(angle)));
  }
  points.emplace_back(1, 1);
  params.dt = 1e-6;
  load(points, dvec2(30));
  const tissue::CellShape giant = system->reports().back().shape;
  CHECK(giant.neighbours == around);
  CHECK_THAT(giant.outline.area,
             WithinRel(around * 2.25 * std::tan(std::numbers::pi / around), 1e-5));
  check_polygons(1e-4);
  for (int round = 0; round < 12; ++round) {
    advance(10);
    check_invariants();
    params.dt *= 1.6;
    system->set_params(params);
  }
  CHECK(system->reports().back().shape.neighbours < around / 2);
}

BACKEND_TEST_CASE_METHOD(
    TissueFixture,
    "Repaired rings are those of a fresh build through long runs, divisions and deaths",
    "[tissue]") {
  const unsigned seed = GENERATE(1, 2);
  params = {.types = 2,
            .tensions = {0, 0.03, 0.03, 0},
            .p0 = {3.95, 3.85},
            .v0 = {0.6, 0.2},
            .dt = 0.03,
            .seed = seed};
  const dvec2 sides = seed == 1 ? dvec2(19, 16) : dvec2(70, 36);
  load(scattered(static_cast<size_t>(sides.x * sides.y), sides, seed), sides);
  const size_t first_count = system->size();
  for (int round = 0; round < (seed == 1 ? 40 : 6); ++round) {
    advance(100);
    check_invariants();
    if (round % 10 == 5) check_forces(first_count / 10);
    if (round % 4 == 3) system->turn_over(0.04, 0.04, clock);
  }
  check_polygons();
  CHECK(clock.gained_neighbours > 4 * static_cast<int64_t>(first_count));
  CHECK(std::cmp_greater(clock.next_id, std::max<size_t>(first_count, system->size())));
}

BACKEND_TEST_CASE_METHOD(
    TissueFixture, "Rings are repaired after moves so long that cells pass through each other",
    "[tissue]") {
  params = {
      .ka = 0, .kp = 0, .dynamics = tissue::Dynamics::brownian, .dt = 1, .temperature = 0.012};
  load(scattered(400, dvec2(20), 6), dvec2(20));
  for (int step = 0; step < 60; ++step) {
    advance(1);
    check_invariants();
  }
}

BACKEND_TEST_CASE_METHOD(TissueFixture, "Points without a tessellation are refused by name",
                         "[tissue]") {
  std::vector<dvec2> points = scattered(100, dvec2(10), 7);
  points[61] = points[17] + dvec2(10, 0);
  CHECK_THROWS_WITH(load(points, dvec2(10)),
                    ContainsSubstring("cells 17 and 61") && ContainsSubstring("duplicates"));
  CHECK_THROWS_WITH(load(scattered(3, dvec2(10), 7), dvec2(10)),
                    ContainsSubstring("too few cells"));
  CHECK_THROWS_WITH(load(scattered(100, dvec2(10), 7), dvec2(10, 30)),
                    ContainsSubstring("too few cells"));
  CHECK_THROWS_WITH(load(scattered(100, dvec2(100, 1), 7), dvec2(100, 1)),
                    ContainsSubstring("too few cells"));
  CHECK_THROWS_WITH(load(scattered(50'000, dvec2(1), 7), dvec2(1000)), ContainsSubstring("crowd"));
}

}  // namespace corpuscle::test
