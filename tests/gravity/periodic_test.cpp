#include <catch2/generators/catch_generators.hpp>

#include <algorithm>

#include "app/bench/ewald_sum.hpp"
#include "scene/registry.hpp"
#include "support/bodies.hpp"
#include "support/simulations.hpp"

namespace corpuscle::test {

BACKEND_TEST_CASE("Two bodies in a periodic box pull as Ewald's sum says", "[gravity][periodic]") {
  const auto backend = backend_under_test();
  const auto [offset, pull] =
      GENERATE(table<dvec3, dvec3>({{{0.25, 0, 0}, {-14.7535404, 0, 0}},
                                    {{0.1, 0.2, 0.3}, {-1.6961091, -3.2535693, -4.4289510}}}));
  Bodies pair = bodies_in_box(2, dvec3(0), dvec3(1));
  pair.masses = {1, 1};
  pair.positions[1] = pair.positions[0] + offset + dvec3(3, -1, 0);
  const dvec3 found(after_block_steps(*backend, pair, {}).fields[1]);
  CHECK(glm::distance(found, pull) < 2e-3 * glm::length(pull));
  pair.positions[1] -= dvec3(3, -1, 0);
  const app::EwaldSum exact(pair.positions, pair.masses, dvec3(1), 0);
  CHECK(glm::distance(dvec3(exact.field_on(1)), pull) < 1e-6 * glm::length(pull));
}

BACKEND_TEST_CASE("Periodic forces and potentials are Ewald's, in any box", "[gravity][periodic]") {
  const auto backend = backend_under_test();
  const auto [sides, clump] = GENERATE(
      table<dvec3, double>({{dvec3(1), 1}, {dvec3(1), 0.03}, {{3, 1, 0.7}, 1}, {dvec3(5e4), 0.2}}));
  CAPTURE(sides.x, clump);
  const dvec3 corner = -0.3 * sides;
  Bodies bodies = bodies_in_box(3000, corner, sides);
  // The clump lies across a corner of the box.
  for (size_t i = 0; i < bodies.size(); i += 2)
    bodies.positions[i] = corner + clump * (bodies.positions[i] - corner - sides / 2.0);
  const double softening = 0.002 * sides.y;
  bodies = after_block_steps(*backend, bodies, {.softening = softening});
  const app::EwaldSum exact(bodies.positions, bodies.masses, sides, softening);
  std::vector<double> errors;
  for (size_t i = 0; i < bodies.size(); i += 15) {
    const glm::dvec4 wanted = exact.field_on(i);
    errors.push_back(glm::distance(dvec3(bodies.fields[i]), dvec3(wanted)) /
                     glm::length(dvec3(wanted)));
    CHECK_THAT(bodies.fields[i].w, WithinAbs(wanted.w, 1e-3 * (std::abs(wanted.w) + 1 / sides.y)));
  }
  std::ranges::sort(errors);
  CHECK(errors[errors.size() * 99 / 100] < 2e-3);
}

BACKEND_TEST_CASE("A cold periodic box clusters, and keeps its energy", "[gravity][periodic]") {
  const auto backend = backend_under_test();
  const Scratch scratch;
  const Bodies bodies = bodies_in_box(500, dvec3(0), dvec3(1));
  std::string file = "500\nLattice=\"1 0 0 0 1 0 0 0 1\" Properties=species:S:1:pos:R:3:mass:R:1\n";
  for (const dvec3 each : bodies.positions)
    file += text("X {} {} {} 0.002\n", each.x, each.y, each.z);
  const auto run = open_run(
      scene::source_kind("gravity"), *backend,
      {{"input", scratch.write("box.extxyz", file)}, {"integrator", "blocks"}, {"dt", 0.05}});
  const double first = reading(*run, "energy");
  advance(*run, 24);
  CHECK(reading(*run, "kinetic_energy") > 10 * std::abs(first));
  CHECK_THAT(reading(*run, "energy"), WithinAbs(first, 5e-3 * reading(*run, "kinetic_energy")));
  const double parts = reading(*run, "kinetic_energy") - reading(*run, "potential_energy");
  CHECK_THAT(reading(*run, "energy_error"),
             WithinRel((reading(*run, "energy") - first) / parts, 1e-9));
  CHECK(std::ranges::all_of(run->checkpoint().get<dvec3>("positions"),
                            [](dvec3 each) { return each == glm::clamp(each, 0.0, 1.0); }));
}

}  // namespace corpuscle::test
