#include <catch2/generators/catch_generators.hpp>

#include <algorithm>

#include "app/backends.hpp"
#include "gravity/distributed/distributed_system.hpp"
#include "gravity/models.hpp"
#include "support/bodies.hpp"
#include "support/fixtures.hpp"
#include "support/thread_ranks.hpp"

namespace corpuscle::test {
namespace {

using RankWork = std::function<void(gravity::DistributedGravitySystem&, Communicator&)>;

/// Gives the bodies as the ranks store them after the work.
Bodies shared(const Backend& like, int count, Bodies whole, const gravity::Params& params,
              const RankWork& work) {
  whole.fields.resize(whole.size());
  on_ranks(count, [&](Communicator& ranks) {
    const auto backend = app::open_backend(like.name(), ignore_warning);
    backend->spread_over(ranks);
    Bodies own{.wanted = ranks.part().of(whole.size())};
    own.append(whole.size(), Component::stars);
    for (size_t i = 0; i < own.size(); ++i) {
      own.positions[i] = whole.positions[own.before + i];
      own.velocities[i] = whole.velocities[own.before + i];
      own.masses[i] = whole.masses[own.before + i];
    }
    gravity::DistributedGravitySystem system(*backend);
    system.load(own);
    system.set_params(params);
    work(system, ranks);
    system.store(own, true);
    for (size_t i = 0; i < own.size(); ++i) {
      whole.positions[own.before + i] = own.positions[i];
      whole.fields[own.before + i] = own.fields[i];
    }
  });
  return whole;
}

gravity::Params checked_laws(double softening, double theta = 0.5) {
  return {.softening = softening, .theta = theta, .checks_exchange = true};
}

void rest(gravity::DistributedGravitySystem& /*system*/, Communicator& /*ranks*/) {}

}  // namespace

BACKEND_TEST_CASE("Ranks find the forces of the direct sum, whatever the system", "[ranks]") {
  const auto backend = backend_under_test();
  const auto [kind, ranks] = GENERATE(table<std::string, int>({{"plummer", 8},
                                                               {"galaxy", 3},
                                                               {"thin disc", 2},
                                                               {"clumps within clumps", 5},
                                                               {"mixed masses", 4},
                                                               {"zero masses", 3},
                                                               {"a far body", 2},
                                                               {"far from the origin", 3},
                                                               {"coincident", 7},
                                                               {"cube", 6}}));
  CAPTURE(kind, ranks);
  const double softening = kind == "clumps within clumps" ? 1e-4 : 0.005;
  const Bodies bodies = awkward(kind);
  const Bodies stored = shared(*backend, ranks, bodies, checked_laws(softening), rest);
  CHECK(stored.positions == bodies.positions);
  const Errors errors = errors_of(bodies, stored.fields, softening);
  CHECK(errors.force_p99 < 4e-4);
  CHECK(errors.force_largest < 0.01);
  CHECK(errors.potential_largest < 3e-4);
}

BACKEND_TEST_CASE("Ranks may outnumber bodies, and take the direct sum", "[ranks]") {
  const auto backend = backend_under_test();
  const size_t count = GENERATE(2, 3, 40, 700);
  const double theta = GENERATE(0.0, 0.5);
  CAPTURE(count, theta);
  const Bodies stored =
      shared(*backend, 5, gravity::plummer_sphere(count, 1), checked_laws(0, theta),
             [](gravity::DistributedGravitySystem& system, Communicator&) {
               Progress unwatched;
               system.step(1e-3, unwatched);
             });
  CHECK(errors_of(stored, stored.fields, 0).force_largest < (theta == 0 ? 2e-5 : 3e-3));
}

BACKEND_TEST_CASE("A rank that sends too little is caught, with the check and without", "[ranks]") {
  const auto backend = backend_under_test();
  const auto with_a_careless_rank = [&](bool checks) {
    return shared(
        *backend, 2, gravity::plummer_sphere(8000, 1), {},
        [=](gravity::DistributedGravitySystem& system, Communicator& ranks) {
          system.set_params({.softening = ranks.is_first() ? 0.001 : 1, .checks_exchange = checks});
        });
  };
  CHECK_THROWS_WITH(with_a_careless_rank(true), ContainsSubstring("leaves lack cells"));
  CHECK(std::ranges::any_of(with_a_careless_rank(false).fields,
                            [](vec4 field) { return std::isnan(field.w); }));
}

BACKEND_TEST_CASE("Migrating bodies keep their places, their sums and their sample", "[ranks]") {
  const auto backend = backend_under_test();
  Bodies bodies = gravity::galaxy_merger(6001, 1, {.separation = 8});
  gravity::Params params = checked_laws(0.2);
  params.fixed.point = 0.5;
  params.fixed.softening = 1;
  const auto move = [](gravity::GravitySystem& system) {
    Progress unwatched;
    for (int step = 0; step < 20; ++step) system.step(0.05, unwatched);
  };
  gravity::BodySums sums{};
  gravity::DistributedGravitySystem::Figures figures;
  std::vector<dvec3> drawn;
  std::vector<float> owners;
  double sampled_error = 0;
  const Bodies stored = shared(*backend, 3, bodies, params,
                               [&](gravity::DistributedGravitySystem& system, Communicator& ranks) {
                                 system.remember();
                                 move(system);
                                 system.restore();
                                 move(system);
                                 const auto found = std::tuple(system.sums(true), system.figures());
                                 const double error = system.force_errors(300)[150];
                                 const Frame frame = system.sampled_frame(4);
                                 if (!ranks.is_first()) return;
                                 std::tie(sums, figures) = found;
                                 sampled_error = error;
                                 for (const vec3 position : frame.positions.host())
                                   drawn.push_back(frame.origin + dvec3(position));
                                 std::ranges::copy(frame.columns.at("rank").values.host(),
                                                   std::back_inserter(owners));
                               });

  gravity::GravitySystem one(*backend);
  one.load(bodies);
  one.set_params(params);
  move(one);
  one.store(bodies, false);
  double furthest = 0;
  for (size_t i = 0; i < bodies.size(); ++i)
    furthest = std::max(furthest, glm::distance(stored.positions[i], bodies.positions[i]));
  CHECK(furthest < 1e-3);
  const gravity::BodySums expected = one.sums(true);
  CHECK_THAT(sums.twice_kinetic, WithinRel(expected.twice_kinetic, 1e-4));
  CHECK_THAT(sums.twice_own_potential, WithinRel(expected.twice_own_potential, 1e-4));
  CHECK_THAT(sums.fixed_potential, WithinRel(expected.fixed_potential, 1e-4));
  CHECK_THAT(sums.angular_momentum.z, WithinRel(expected.angular_momentum.z, 1e-4));
  CHECK(glm::distance(sums.radii, expected.radii) < 1e-3);
  CHECK((sampled_error > 1e-6 && sampled_error < 2e-4));
  CHECK((figures.worst_imbalance < 0.1 && figures.migrant_bytes > 0 && figures.bodies < 3000));

  REQUIRE(drawn.size() == 1501);
  furthest = 0;
  for (size_t k = 0; k < drawn.size(); ++k)
    furthest = std::max(furthest, glm::distance(drawn[k], stored.positions[4 * k]));
  CHECK(furthest < 1e-5);
  for (const float rank : {0.0F, 1.0F, 2.0F}) CHECK(std::ranges::count(owners, rank) > 300);
}

}  // namespace corpuscle::test
