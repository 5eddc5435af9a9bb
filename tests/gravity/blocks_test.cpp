#include <catch2/generators/catch_generators.hpp>

#include "app/backends.hpp"
#include "gravity/gas/models.hpp"
#include "gravity/models.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/registry.hpp"
#include "support/bodies.hpp"
#include "support/simulations.hpp"
#include "support/thread_ranks.hpp"

namespace corpuscle::test {

BACKEND_TEST_CASE("Block steps are the default, and a given dt is a fixed step",
                  "[gravity][blocks]") {
  const auto backend = backend_under_test();
  const auto integrator = [&](std::vector<Assignment> values) {
    values.push_back({"bodies", "3000"});
    return choice(*open_run(scene::source_kind("gravity"), *backend, values), "integrator");
  };
  CHECK(integrator({}) == Value("blocks"));
  CHECK(integrator({{"model", "sod"}}) == Value("blocks"));
  CHECK(integrator({{"dt", 0.01}}) == Value("leapfrog"));
  CHECK(integrator({{"dt", 0.01}, {"integrator", "blocks"}}) == Value("blocks"));
}

BACKEND_TEST_CASE("Within one long step, each body follows its own circular orbit",
                  "[gravity][blocks]") {
  const auto backend = backend_under_test();
  constexpr double softening = 1e-3;
  Bodies bodies;
  bodies.append(6, Component::stars);
  std::vector<double> spins(bodies.size());
  for (size_t i = 1; i < bodies.size(); ++i) {
    const double radius = 0.1 * std::exp2(i);
    spins[i] = std::pow(radius * radius + softening * softening, -0.75);
    bodies.masses[i] = 0;
    bodies.positions[i].x = radius;
    bodies.velocities[i].y = spins[i] * radius;
  }
  const Bodies last =
      after_block_steps(*backend, bodies, {.softening = softening, .has_blocks = true}, 1, 1);
  for (size_t i = 1; i < bodies.size(); ++i) {
    const dvec3 turned(std::cos(spins[i]), std::sin(spins[i]), 0);
    CHECK(glm::distance(last.positions[i] / bodies.positions[i].x, turned) < 2e-3);
  }
}

BACKEND_TEST_CASE("Eccentric orbits keep their energy as their steps change", "[gravity][blocks]") {
  const auto backend = backend_under_test();
  constexpr double softening = 0.02;
  Bodies bodies;
  bodies.append(65, Component::stars);
  for (size_t i = 1; i < bodies.size(); ++i) {
    bodies.masses[i] = 0;
    bodies.positions[i].x = 1 + 0.005 * static_cast<double>(i);
    bodies.velocities[i].y = 0.55;
  }
  const auto energy = [&](const Bodies& of, size_t i) {
    return glm::dot(of.velocities[i], of.velocities[i]) / 2 -
           1 / std::hypot(glm::length(of.positions[i]), softening);
  };
  // About thirty orbits, in each of which the step is halved and doubled twice. Without the
  // correction, the error is 9e-3.
  const Bodies last =
      after_block_steps(*backend, bodies, {.softening = softening, .has_blocks = true}, 800, 0.125);
  double mean_error = 0;
  for (size_t i = 1; i < bodies.size(); ++i)
    mean_error += (energy(last, i) / energy(bodies, i) - 1) / 64;
  CHECK(std::abs(mean_error) < 1e-3);
}

BACKEND_TEST_CASE("Runs with gas, a box or block steps resume with the same bits",
                  "[gravity][blocks]") {
  const auto backend = backend_under_test();
  const std::string model = GENERATE("hernquist", "sedov", "cloud", "galaxy");
  CAPTURE(model);
  const pipeline::SourceKind& kind = scene::source_kind("gravity");
  Settings settings = assigned(
      Settings(kind.parameters),
      {{"model", model}, {"bodies", "2500"}, {"gas_fraction", 0.3}, {"self_gravity", "on"}});
  const auto first =
      pipeline::open_simulation(kind, settings, *backend, ignore_warning, unwatched());
  pipeline::take_choices(settings, first->choices());
  advance(*first, 2);
  const Scratch scratch;
  io::OutputFile file(scratch.path("a.ckpt"));
  pipeline::save_checkpoint(file, *first, kind, settings);
  file.commit();
  advance(*first, 3);
  const auto second =
      open_run(kind, *backend, scene::simulation_edit({{file.path()}}, unwatched()).value().values);
  advance(*second, 1);
  second->frame();
  advance(*second, 2);
  CHECK((second->checkpoint().arrays == first->checkpoint().arrays));
}

BACKEND_TEST_CASE("Ranks that share out the forces move gas as one does", "[ranks][gas]") {
  const auto alone_backend = backend_under_test();
  const std::string model = GENERATE("sedov", "evrard");
  const Bodies whole =
      find_by(gravity::gas_models(), &gravity::GasModel::name, model)->make(2000, 5.0 / 3);
  const gravity::Params params{.softening = 0.03, .has_blocks = true};
  const Bodies wanted = after_block_steps(*alone_backend, whole, params, 2, 0.01);
  std::vector<dvec3> found(whole.size());
  on_ranks(3, [&](Communicator& ranks) {
    const auto backend = app::open_backend(alone_backend->name(), ignore_warning);
    backend->spread_over(ranks);
    const Bodies own = after_block_steps(*backend, whole.part(ranks.part()), params, 2, 0.01);
    std::ranges::copy(own.velocities, &found[own.before]);
  });
  CHECK(found == wanted.velocities);
  CHECK(found != whole.velocities);
}

}  // namespace corpuscle::test
