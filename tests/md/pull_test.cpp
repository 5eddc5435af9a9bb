#include <cmath>

#include "support/simulations.hpp"

namespace corpuscle::test {
namespace {

/// Atoms at rest that are too far apart to feel each other, with the masses 1, 3 and 1.
std::unique_ptr<pipeline::Simulation> free_atoms(Backend& backend, const Scratch& scratch) {
  const std::string path = scratch.write(
      "free.extxyz",
      "3\nLattice=\"20 0 0 0 20 0 0 0 20\" Properties=species:S:1:pos:R:3:type:I:1:velo:R:3\n"
      "X 19.5 2 2 1 0 0 0\nX 5 8 8 2 0 0 0\nX 10 15 15 1 0 0 0\n");
  return open_md(backend, {{"input", std::vector{path}}, {"mass", "1,3"}, {"thermostat", "none"}});
}

}  // namespace

BACKEND_TEST_CASE("A constant pull gives F t / m, until it is let go", "[md]") {
  const auto backend = backend_under_test();
  const Scratch scratch;
  const auto run = free_atoms(*backend, scratch);
  run->pull(Pull::constant({0, 1}, {2, -1, 0}));
  advance(*run, 200);
  run->pull({});
  advance(*run, 100);
  const pipeline::StateField velocities = run->state().at("velocities");
  for (const size_t atom : {0, 1})
    CHECK(glm::distance(velocities.row(atom), dvec3(0.5, -0.25, 0)) < 1e-5);
  CHECK(velocities.row(2) == dvec3(0));

  run->pull(Pull::constant({2}, {1, 0, 0}));
  run->reset();
  advance(*run, 10);
  CHECK(reading(*run, "kinetic_energy") == 0);
}

BACKEND_TEST_CASE("A spring swings its atom across the cell, as the closed form says", "[md]") {
  const auto backend = backend_under_test();
  const Scratch scratch;
  const auto run = free_atoms(*backend, scratch);
  run->pull({.atoms = {0}, .stretch = {1.5, 0, 0}, .stiffness = 4, .longest = 5});
  for (int turn = 1; turn <= 8; ++turn) {
    advance(*run, 100);
    CHECK_THAT(run->state().at("positions").row(0).x, WithinAbs(21 - 1.5 * std::cos(turn), 2e-4));
  }
}

}  // namespace corpuscle::test
