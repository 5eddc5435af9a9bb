#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <numbers>

#include "compute/random.hpp"
#include "gravity/gas/models.hpp"
#include "scene/registry.hpp"
#include "support/bodies.hpp"
#include "support/simulations.hpp"

namespace corpuscle::test {
namespace {

Bodies gas_model(std::string_view name, size_t count) {
  return find_by(gravity::gas_models(), &gravity::GasModel::name, name)->make(count, 5.0 / 3);
}

/// Every fifth body is a star.
Bodies stirred_gas(size_t count, dvec3 sides) {
  Bodies bodies = bodies_in_box(count, dvec3(0), sides);
  for (size_t i = 0; i < count; ++i) {
    Random random(3, 0, i);
    bodies.velocities[i] = 0.3 * random.direction();
    bodies.internal_energies.push_back(i % 5 == 0 ? 0 : 0.5 + random.uniform());
  }
  bodies.smoothing_lengths.resize(count);
  return bodies;
}

double kernel_value(double q, bool is_wendland) {
  if (q >= 2) return 0;
  if (is_wendland) return 21 / (16 * std::numbers::pi) * std::pow(1 - q / 2, 4) * (2 * q + 1);
  return (q < 1 ? 1 - 1.5 * q * q + 0.75 * q * q * q : 0.25 * std::pow(2 - q, 3)) /
         std::numbers::pi;
}

/// By a sum over all gas and its nearest images, with h found by bisection.
double summed_density(const Bodies& bodies, size_t own, dvec3 sides, bool is_wendland) {
  std::vector<dvec2> near;
  for (size_t j = 0; j < bodies.size(); ++j) {
    const dvec3 offset = bodies.positions[j] - bodies.positions[own];
    if (bodies.is_gas(j))
      near.emplace_back(glm::length(offset - sides * glm::round(offset / sides)), bodies.masses[j]);
  }
  const double wanted = std::pow(1.2, 3) * bodies.masses[own];
  dvec2 bracket(0, 1);
  for (int round = 0; round < 50; ++round) {
    const double h = (bracket.x + bracket.y) / 2;
    double sum = 0;
    for (const dvec2 each : near) sum += each.y * kernel_value(each.x / h, is_wendland);
    (sum < wanted ? bracket.x : bracket.y) = h;
  }
  return wanted / std::pow(bracket.x, 3);
}

dvec3 momentum_of(const Bodies& bodies) {
  dvec3 sum(0);
  for (size_t i = 0; i < bodies.size(); ++i) sum += bodies.masses[i] * bodies.velocities[i];
  return sum;
}

double heat_and_motion(const Bodies& bodies) {
  double sum = 0;
  for (size_t i = 0; i < bodies.size(); ++i) {
    const double radiated = bodies.radiated_energies.empty() ? 0 : bodies.radiated_energies[i];
    sum += bodies.masses[i] * (bodies.internal_energies[i] + radiated +
                               glm::dot(bodies.velocities[i], bodies.velocities[i]) / 2);
  }
  return sum;
}

}  // namespace

BACKEND_TEST_CASE("Densities solve the sum over gas, and forces are the slope of its heat",
                  "[gravity][gas]") {
  const auto backend = backend_under_test();
  const bool is_wendland = GENERATE(false, true);
  const dvec3 sides(1, 1.5, 1);
  Bodies bodies = stirred_gas(900, sides);
  std::ranges::fill(bodies.velocities, dvec3(0));
  bodies = after_block_steps(*backend, bodies,
                             {.has_self_gravity = false, .gas = {.is_wendland = is_wendland}});
  std::vector<double> densities(bodies.size());
  for (size_t i = 0; i < bodies.size(); ++i) {
    if (bodies.is_gas(i)) densities[i] = summed_density(bodies, i, sides, is_wendland);
    CHECK_THAT(bodies.densities[i], WithinRel(densities[i], 1e-4));
  }
  // At fixed entropy, the internal energy goes as the density to the power of 2/3.
  const size_t moved = 17;
  const auto heat_at = [&](double shift) {
    Bodies shifted = bodies;
    shifted.positions[moved].y += shift;
    double heat = 0;
    for (size_t i = 0; i < bodies.size(); ++i) {
      if (!bodies.is_gas(i)) continue;
      const double ratio = summed_density(shifted, i, sides, is_wendland) / densities[i];
      heat += bodies.masses[i] * bodies.internal_energies[i] * std::cbrt(ratio * ratio);
    }
    return heat;
  };
  const dvec3 force = bodies.masses[moved] * dvec3(bodies.fields[moved]);
  CHECK_THAT(force.y,
             WithinAbs((heat_at(-1e-5) - heat_at(1e-5)) / 2e-5, 2e-3 * glm::length(force)));
  CHECK(bodies.fields[0] == vec4(0));
}

BACKEND_TEST_CASE("With one step for all, gas keeps its momentum and its energy",
                  "[gravity][gas]") {
  const auto backend = backend_under_test();
  const bool is_isothermal = GENERATE(false, true);
  const Bodies first = stirred_gas(1500, dvec3(1));
  const Bodies last = after_block_steps(
      *backend, first, {.has_self_gravity = false, .gas = {.is_isothermal = is_isothermal}}, 50,
      0.002);
  CHECK(glm::distance(momentum_of(last), momentum_of(first)) < 1e-7);
  CHECK_THAT(heat_and_motion(last), WithinRel(heat_and_motion(first), 1e-4));
  CHECK((last.internal_energies == first.internal_energies) == is_isothermal);
  CHECK(glm::distance(last.velocities[1], first.velocities[1]) > 0.05);
}

BACKEND_TEST_CASE("Sod's tube has the plateaus of the Riemann problem", "[gravity][gas]") {
  const auto backend = backend_under_test();
  const Bodies tube = after_block_steps(*backend, gas_model("sod", 8000),
                                        {.has_self_gravity = false, .has_blocks = true}, 10, 0.02);
  for (const auto& [middle, density] : {std::pair(0.067, 0.479689), std::pair(0.268, 0.229806)}) {
    glm::dvec4 sum(0);
    for (size_t i = 0; i < tube.size(); ++i) {
      if (std::abs(tube.positions[i].x - middle) < 0.05)
        sum += glm::dvec4(tube.densities[i], tube.pressures[i], tube.velocities[i].x, 1);
    }
    CHECK_THAT(sum.x / sum.w, WithinRel(density, 0.02));
    CHECK_THAT(sum.y / sum.w, WithinRel(0.293945, 0.02));
    CHECK_THAT(sum.z / sum.w, WithinRel(0.841195, 0.02));
  }
}

BACKEND_TEST_CASE("A blast wakes cold gas within a long step, and reaches Sedov's radius",
                  "[gravity][gas]") {
  const auto backend = backend_under_test();
  const Bodies blast = after_block_steps(*backend, gas_model("sedov", 11'000),
                                         {.has_self_gravity = false, .has_blocks = true}, 1, 0.05);
  const auto densest = std::ranges::max_element(blast.densities) - blast.densities.begin();
  CHECK_THAT(glm::length(blast.positions[densest]), WithinRel(0.347468, 0.05));
  CHECK_THAT(heat_and_motion(blast), WithinRel(1, 0.02));
}

BACKEND_TEST_CASE("Evrard's sphere keeps its energy through the bounce", "[gravity][gas]") {
  const auto backend = backend_under_test();
  const auto run =
      open_run(scene::source_kind("gravity"), *backend, {{"model", "evrard"}, {"bodies", "1500"}});
  CHECK_THAT(reading(*run, "energy"), WithinRel(-2.0 / 3 + 0.05, 0.04));
  double hottest = 0;
  while (reading(*run, "time") < 2) {
    advance(*run, 1);
    hottest = std::max(hottest, reading(*run, "thermal_energy"));
  }
  CHECK(hottest > 1);
  CHECK(reading(*run, "thermal_energy") < 0.8);
  CHECK(reading(*run, "peak_energy_error") < 5e-3);
}

BACKEND_TEST_CASE("The cloud starts with the energies of Boss and Bodenheimer's",
                  "[gravity][gas]") {
  const auto backend = backend_under_test();
  const auto run =
      open_run(scene::source_kind("gravity"), *backend, {{"model", "cloud"}, {"bodies", "8000"}});
  CHECK(choice(*run, "equation_of_state") == Value("isothermal"));
  CHECK_THAT(reading(*run, "thermal_energy"), WithinRel(0.25 * 0.6, 1e-6));
  CHECK_THAT(reading(*run, "kinetic_energy"), WithinRel(0.20 * 0.6, 0.02));
  CHECK_THAT(reading(*run, "potential_energy"), WithinRel(-0.6, 0.03));
}

}  // namespace corpuscle::test
