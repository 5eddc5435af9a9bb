#include "gravity/source/defaults.hpp"

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "gravity/blocks/block_steps.hpp"
#include "gravity/few_body_system.hpp"

namespace corpuscle::gravity {
namespace {

/// The softening under which bodies sample a smooth distribution, and none passes close.
double collisionless_softening(const MassCensus& census, double size) {
  return size / std::cbrt(static_cast<double>(std::max<uint64_t>(census.massive, 1)));
}

}  // namespace

MassCensus MassCensus::of(const Bodies& bodies, Communicator& ranks) {
  MassCensus own;
  own.gas = std::ranges::count_if(bodies.internal_energies, [](double each) { return each > 0; });
  for (const double mass : bodies.masses) {
    if (mass == 0) continue;
    ++own.massive;
    own.mass += mass;
    own.squared_mass += mass * mass;
    own.log_mass += std::log(mass);
  }
  return {bodies.whole_size(),         ranks.sum(own.massive),  ranks.sum(own.mass),
          ranks.sum(own.squared_mass), ranks.sum(own.log_mass), ranks.sum(own.gas),
          bodies.is_periodic()};
}

bool MassCensus::suits_direct_sum() const {
  constexpr uint64_t most_pairs = uint64_t{2048} * 2048;
  return bodies <= max_few_bodies && bodies * massive <= most_pairs;
}

double usual_softening(const MassCensus& census, double point_mass, double size) {
  // If the effective number of bodies, (Σm)² / Σm², is no more than this, the heavy bodies are real
  // point masses and not samples of a smooth distribution.
  constexpr double most_points = 32.001;
  const double mass = census.mass + point_mass;
  double softening = collisionless_softening(census, size);
  if (census.gas == 0 &&
      mass * mass <= most_points * (census.squared_mass + point_mass * point_mass)) {
    if (census.suits_direct_sum() || static_cast<double>(census.massive) <= most_points) return 0;
    const double typical_mass = std::exp(census.log_mass / static_cast<double>(census.massive));
    softening = size * std::cbrt(typical_mass / mass);
  }
  return parse_number(text("{:.2g}", softening)).value();
}

GravityScheme gravity_scheme(const Settings& settings, const MassCensus& census, double softening,
                             double size, bool has_self_gravity, bool has_ranks) {
  constexpr uint64_t most_always_collisional = 256;
  const std::string& integrator = settings.word("integrator");
  const bool is_plain = census.gas == 0 && !census.is_periodic && has_self_gravity;
  if (integrator == "adaptive") {
    if (!is_plain)
      fail(
          "The integrator adaptive is for gravity alone: it needs self-gravity, no gas and no "
          "periodic box. Choose blocks.");
    if (census.bodies <= max_few_bodies) return {true, true, true};
    fail("The integrator adaptive takes {} bodies at most, and there are {}. Choose leapfrog.",
         with_commas(max_few_bodies), with_commas(census.bodies));
  }
  const std::string& method = settings.word("method");
  const bool is_direct = method == "direct" || (method == "auto" && census.suits_direct_sum());
  const bool is_collisional = is_plain && integrator != "blocks" && is_direct &&
                              census.suits_direct_sum() &&
                              (census.massive <= most_always_collisional ||
                               softening < collisionless_softening(census, size) / 4);
  const bool is_free = integrator == "auto" && settings.number("dt") == 0;
  // With one step for all, ranks share out the bodies too, and not only their forces.
  const bool has_blocks =
      integrator == "blocks" || (is_free && !is_collisional && !(is_plain && has_ranks));
  return {is_direct, is_collisional, is_collisional && is_free, has_blocks,
          has_blocks || !is_plain};
}

double usual_dt(const Bodies& bodies, const BodySums& sums, const Params& params, double mass,
                Communicator& ranks) {
  const double softening = params.softening;
  std::vector<double> limits(bodies.size());
  for (size_t i = 0; i < bodies.size(); ++i) {
    glm::dvec4 field = bodies.fields[i];
    if (bodies.is_gas(i)) field -= glm::dvec4(bodies.gas_rates[i].acceleration, 0);
    const bool is_pulled = params.has_self_gravity || params.fixed.exists();
    // One step for all is set by the hardest pull, which few bodies feel, and so may be longer.
    limits[i] = is_pulled ? longest_gravity_step(field, (params.has_blocks ? 1 : 1.2) * softening)
                          : HUGE_VAL;
    if (bodies.is_gas(i)) limits[i] = std::min<double>(limits[i], bodies.gas_rates[i].longest_step);
  }
  double dt = std::ranges::min(ranks.gather(limits.empty() ? HUGE_VAL : std::ranges::min(limits)));
  if (!std::isnormal(dt)) return 1.0 / 64;
  // A cold system is about to shrink to the softening length.
  const bool collapses =
      sums.twice_kinetic + 2 * sums.thermal < -0.1 * sums.twice_own_potential && softening > 0;
  const double collapsing_dt =
      collapses ? std::sqrt(0.25 * std::pow(softening, 3) / (params.g * mass)) : HUGE_VAL;
  if (!params.has_blocks) return std::ldexp(1.0, std::ilogb(std::min(dt, collapsing_dt)));
  dt = std::ldexp(1.0, std::ilogb(dt));
  const auto suits_half = [&](double longer) {
    const uint64_t own = std::ranges::count_if(limits, [&](double each) { return each >= longer; });
    return 2 * ranks.sum(own) >= bodies.whole_size();
  };
  for (int doubled = 0; doubled < 4 && suits_half(2 * dt); ++doubled) dt *= 2;
  return std::ldexp(1.0, std::ilogb(std::min(dt, 4 * collapsing_dt)));
}

}  // namespace corpuscle::gravity
