#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <cmath>

#include "scene/registry.hpp"
#include "support/tissues.hpp"

namespace corpuscle::test {
namespace {

std::span<const float> column(const Frame& frame, std::string_view name) {
  return frame.column(name)->values.host();
}

size_t count_of(pipeline::Simulation& tissue, std::string_view name) {
  return std::ranges::count(column(tissue.frame(), name), 1);
}

}  // namespace

BACKEND_TEST_CASE("Cells without stiffness diffuse as the closed forms say", "[tissue]") {
  const auto backend = backend_under_test();
  // 2,000 cells give the mean square to 2.2%.
  const auto active = open_tissue(
      *backend,
      {{"cells", "2000"}, {"ka", "0"}, {"kp", "0"}, {"v0", "0.2"}, {"dr", "2"}, {"dt", "0.02"}});
  advance(*active, 150);
  const double persistent = 2 * 0.04 / 2 * (3 - (1 - std::exp(-6)) / 2);
  CHECK_THAT(reading(*active, "msd"), WithinRel(persistent, 0.07));
  CHECK_THAT(reading(*active, "effective_diffusion"), WithinRel(persistent / 12 / 0.01, 0.07));

  const auto brownian = open_tissue(*backend, {{"cells", "2000"},
                                               {"ka", "0"},
                                               {"kp", "0"},
                                               {"dynamics", "brownian"},
                                               {"temperature", "0.01"},
                                               {"mobility", "3"},
                                               {"settle", "30"}});
  advance(*brownian, 80);
  CHECK_THAT(reading(*brownian, "msd"), WithinRel(4 * 0.03 * 0.5, 0.07));
  CHECK_THAT(reading(*brownian, "effective_diffusion"), WithinAbs(1, 0.07));
}

BACKEND_TEST_CASE_METHOD(TissueFixture, "A flock's travel is unwrapped, and is all drift",
                         "[tissue]") {
  params = {.ka = 0, .kp = 0, .v0 = {2}, .dt = 0.1, .dr = 0};
  load(scattered(100, dvec2(10), 1), dvec2(10));
  std::vector<tissue::CellState> cells = system->contents().cells;
  for (tissue::CellState& cell : cells) cell.heading = std::atan2(4.0F, 3.0F);
  system->load({cells, {dvec3(box, 0)}});
  advance(200);
  const tissue::TissueSums sums = system->sums();
  CHECK(glm::distance(sums.travel / 100.0, dvec3(24, 32, 0)) < 1e-4);
  CHECK_THAT(sums.travel_squared / 100, WithinRel(1600, 1e-5));
  CHECK(clock.gained_neighbours == 0);
}

BACKEND_TEST_CASE_METHOD(TissueFixture, "Two rows that slide past each other count their exchanges",
                         "[tissue]") {
  std::vector<dvec2> points;
  points.reserve(64);
  for (int i = 0; i < 64; ++i) points.emplace_back(i % 8 + 0.5 * (i / 8 % 2), i / 8);
  params = {.ka = 0, .kp = 0, .dt = 0.13, .dr = 0};
  load(points, dvec2(8));
  std::vector<tissue::CellState> cells = system->contents().cells;
  for (tissue::CellState& cell : cells) {
    cell.heading = 0;
    cell.v0 = cell.id < 8 ? 1 : 0;
  }
  system->load({cells, {dvec3(box, 0)}});
  advance(23);
  // It passes three cells on each of its two sides.
  CHECK(clock.gained_neighbours == 2 * (3 * 2 * 8));
}

BACKEND_TEST_CASE("Halfway through a short ramp, the shape index is halfway too", "[tissue]") {
  const auto backend = backend_under_test();
  const auto energy_with = [&](const char* p0, const char* ramp_steps) {
    // The time step is too short for the cells to move.
    const auto run = open_tissue(*backend, {{"cells", "200"},
                                            {"dt", "1e-8"},
                                            {"p0", p0},
                                            {"ramp_p0", "3"},
                                            {"ramp_steps", ramp_steps}});
    advance(*run, 25);
    return reading(*run, "potential_energy");
  };
  CHECK_THAT(energy_with("4", "50"), WithinRel(energy_with("3.5", "0"), 1e-4));
}

BACKEND_TEST_CASE("FIRE finds a minimum, which has no energy in a fluid", "[tissue]") {
  const auto backend = backend_under_test();
  const bool is_solid = GENERATE(true, false);
  const auto tissue = open_tissue(
      *backend, {{"cells", "200"}, {"dynamics", "fire"}, {"p0", is_solid ? "3.6" : "3.85"}});
  advance(*tissue, 20'000);
  CHECK(reading(*tissue, "largest_force") <= 1e-4);
  CHECK((is_solid ? reading(*tissue, "potential_energy") > 3
                  : reading(*tissue, "potential_energy") < 1e-2));
}

BACKEND_TEST_CASE("Division and death keep their rates, and ids stay distinct", "[tissue]") {
  const auto backend = backend_under_test();
  const auto tissue =
      open_tissue(*backend, {{"cells", "2000"}, {"division_rate", "0.25"}, {"death_rate", "0.1"}});
  advance(*tissue, 200);
  const Frame frame = tissue->frame();
  CHECK_THAT(frame.count(), WithinRel(2000 * std::exp(0.3), 0.05));
  const std::span<const int64_t> ids = frame.ids.host();
  CHECK(std::ranges::adjacent_find(ids, std::greater_equal<>()) == ids.end());
  CHECK_THAT(std::ranges::count_if(ids, [](int64_t id) { return id < 2000; }),
             WithinRel(2000 * std::exp(-0.2), 0.05));
}

BACKEND_TEST_CASE("A tissue's bits depend neither on how its steps are grouped nor on a checkpoint",
                  "[tissue]") {
  const auto backend = backend_under_test();
  const std::vector<Assignment> values{{"cells", "300"},
                                       {"types", "2"},
                                       {"tension", "0.05"},
                                       {"p0", "3.95,3.8"},
                                       {"area0", "1"},
                                       {"v0", "0.5"},
                                       {"dynamics", GENERATE("active", "brownian", "fire")},
                                       {"division_rate", "0.02"},
                                       {"death_rate", "0.02"},
                                       {"settle", "150"},
                                       {"ramp_steps", "450"}};
  const auto whole = open_tissue(*backend, values);
  advance(*whole, 700);
  const auto parts = open_tissue(*backend, values);
  for (const int steps : {1, 7, 200, 115}) advance(*parts, steps);
  const io::Checkpoint saved = parts->checkpoint();
  Progress progress;
  const auto resumed = scene::source_kind("tissue").simulation->make(
      tissue_settings(values), &saved, *backend, ignore_warning, progress);
  advance(*resumed, 377);
  CHECK((resumed->checkpoint().arrays == whole->checkpoint().arrays));
  CHECK(reading(*resumed, "msd") == reading(*whole, "msd"));
  whole->reset();
  advance(*whole, 323);
  CHECK((whole->checkpoint().arrays == saved.arrays));
}

BACKEND_TEST_CASE("A step too large, or a tissue that dies out, leaves the last good state",
                  "[tissue]") {
  const auto backend = backend_under_test();
  const auto tissue = open_tissue(*backend, {{"cells", "300"}});
  advance(*tissue, 50);
  const auto good = tissue->checkpoint().arrays.at("spots");
  tissue->set_parameters(tissue_settings({{"dt", GENERATE("0.5", "1e19")}}));
  CHECK_THROWS_WITH(advance(*tissue, 200),
                    ContainsSubstring("too large") && ContainsSubstring("Lower dt"));
  tissue->set_parameters(tissue_settings({{"death_rate", "3"}}));
  CHECK_THROWS_WITH(advance(*tissue, 1000), ContainsSubstring("too few cells"));
  CHECK((tissue->step() == 50 && tissue->checkpoint().arrays.at("spots") == good));
  tissue->set_parameters(tissue_settings({}));
  advance(*tissue, 50);
  CHECK_THAT(reading(*tissue, "time"), WithinRel(1, 1e-12));
}

BACKEND_TEST_CASE("The brush paints, pins, drags, divides and removes", "[tissue]") {
  const auto backend = backend_under_test();
  const auto tissue = open_tissue(
      *backend, {{"model", "square"}, {"cells", "256"}, {"types", "2"}, {"share", "0"}});
  const auto use = [&](const char* tool, dvec2 at, double radius,
                       pipeline::Stroke::Phase phase = pipeline::Stroke::Phase::press) {
    tissue->use({tool, phase, dvec3(at, 0), radius, 1});
  };
  use("paint", {0.5, 0.5}, 1.5);  // across the box's corner
  CHECK(count_of(*tissue, "type") == 9);
  CHECK_THAT(reading(*tissue, "border"), WithinAbs(12, 1e-4));
  use("pin", {8.5, 8.5}, 1.1);
  use("free", {8.6, 8.4}, 0.01);
  CHECK(count_of(*tissue, "pinned") == 4);

  use("drag", {4.5, 4.5}, 0.5);
  use("drag", {0.3, -0.2}, 0.5, pipeline::Stroke::Phase::move);
  advance(*tissue, 100);
  const Frame frame = tissue->frame();
  CHECK(glm::distance(frame.positions.host()[4 * 16 + 4], vec3(4.8, 4.3, 0)) < 1e-5);
  CHECK(frame.positions.host()[8 * 16 + 7] == vec3(7.5, 8.5, 0));
  CHECK(frame.positions.host()[8 * 16 + 8] != vec3(8.5, 8.5, 0));
  // Inner forces cancel, so those on free cells equal those that hold the others.
  vec3 balance(0);
  for (size_t i = 0; i < 3 * frame.count(); ++i)
    balance[i % 3] += column(frame, "forces")[i] - column(frame, "pin_force")[i];
  CHECK(glm::length(balance) < 1e-3);
  CHECK(column(frame, "forces")[3 * (4 * 16 + 4)] == 0);
  CHECK(column(frame, "pin_force")[3 * (4 * 16 + 4)] != 0);
  use("drag", {0, 0}, 0.5, pipeline::Stroke::Phase::release);
  CHECK(count_of(*tissue, "pinned") == 4);

  use("divide", {0.5, 0.5}, 0.1);
  CHECK((tissue->frame().count() == 257 && count_of(*tissue, "type") == 10));
  use("remove", {8.5, 7.5}, 0.1);
  CHECK((tissue->frame().count() == 256 && count_of(*tissue, "pinned") == 3));
  CHECK_THROWS_WITH(use("remove", {8, 8}, 7), ContainsSubstring("too few cells"));
  CHECK(tissue->frame().count() == 256);
}

BACKEND_TEST_CASE("A tissue melts between the shape indices 3.6 and 3.9", "[tissue][long]") {
  const auto backend = backend_under_test();
  const auto run = [&](const char* p0, double shape_index, double tolerance) {
    const auto tissue =
        open_tissue(*backend, {{"cells", "400"}, {"dt", "0.02"}, {"settle", "10000"}, {"p0", p0}});
    advance(*tissue, 40'000);
    CHECK_THAT(reading(*tissue, "shape_index"), WithinAbs(shape_index, tolerance));
    return reading(*tissue, "effective_diffusion");
  };
  // cellGPU's figures
  CHECK(run("3.6", 3.805, 0.03) < 0.004);
  CHECK_THAT(run("3.9", 3.906, 0.01), WithinRel(0.136, 0.25));
}

}  // namespace corpuscle::test
