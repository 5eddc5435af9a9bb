#include "gravity/source/defaults.hpp"

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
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
  for (const double mass : bodies.masses) {
    if (mass == 0) continue;
    ++own.massive;
    own.mass += mass;
    own.squared_mass += mass * mass;
    own.log_mass += std::log(mass);
  }
  return {bodies.whole_size(), ranks.sum(own.massive), ranks.sum(own.mass),
          ranks.sum(own.squared_mass), ranks.sum(own.log_mass)};
}

bool MassCensus::suits_direct_sum() const {
  constexpr uint64_t most_pairs = uint64_t{2048} * 2048;
  return bodies <= max_few_bodies && bodies * massive <= most_pairs;
}

double usual_softening(const MassCensus& census, double point_mass, double size) {
  // Where this few bodies of equal mass would be as lumpy, the heavy ones are points, and not
  // samples.
  constexpr double most_points = 32.001;
  const double mass = census.mass + point_mass;
  double softening = collisionless_softening(census, size);
  if (mass * mass <= most_points * (census.squared_mass + point_mass * point_mass)) {
    if (census.suits_direct_sum() || static_cast<double>(census.massive) <= most_points) return 0;
    const double typical_mass = std::exp(census.log_mass / static_cast<double>(census.massive));
    softening = size * std::cbrt(typical_mass / mass);
  }
  return parse_number(text("{:.2g}", softening)).value();
}

GravityScheme gravity_scheme(const Settings& settings, const MassCensus& census, double softening,
                             double size) {
  constexpr uint64_t most_always_collisional = 256;
  const std::string& integrator = settings.word("integrator");
  if (integrator == "adaptive") {
    if (census.bodies <= max_few_bodies) return {true, true, true};
    fail("The integrator adaptive takes {} bodies at most, and there are {}. Choose leapfrog.",
         with_commas(max_few_bodies), with_commas(census.bodies));
  }
  const std::string& method = settings.word("method");
  const bool is_direct = method == "direct" || (method == "auto" && census.suits_direct_sum());
  const bool is_collisional = is_direct && census.suits_direct_sum() &&
                              (census.massive <= most_always_collisional ||
                               softening < collisionless_softening(census, size) / 4);
  return {is_direct, is_collisional,
          is_collisional && integrator == "auto" && settings.number("dt") == 0};
}

double usual_dt(const Bodies& bodies, const BodySums& sums, const Params& params, double mass,
                Communicator& ranks) {
  const double softening = params.softening;
  double squared = HUGE_VAL;
  for (const glm::dvec4 field : bodies.fields) {
    const double acceleration = glm::length(dvec3(field));
    if (acceleration == 0) continue;
    squared =
        std::min(squared, (softening > 0 ? 0.06 * softening : -1e-4 * field.w / acceleration) /
                              acceleration);
  }
  squared = std::ranges::min(ranks.gather(squared));
  if (!std::isnormal(squared)) return 1.0 / 64;
  // A cold system is about to shrink to the softening length.
  if (sums.twice_kinetic < -0.1 * sums.twice_own_potential && softening > 0)
    squared = std::min(squared, 0.25 * std::pow(softening, 3) / (params.g * mass));
  return std::ldexp(1.0, std::ilogb(std::sqrt(squared)));
}

}  // namespace corpuscle::gravity
