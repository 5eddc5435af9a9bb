#include "gravity/models.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <numbers>

#include "base/error.hpp"
#include "gravity/sphere.hpp"

namespace corpuscle::gravity {
namespace {

using std::numbers::pi;

struct Phase {
  dvec3 position;
  dvec3 velocity;
};

/// Bodies of one kind. Each has random numbers of its own, which count on from `first_draw`.
struct Population {
  size_t count;
  Component component;
  double mass;
  uint64_t seed;
  size_t first_draw = 0;
};

/// `draw` is called from several threads.
template <class Draw>
void add(Bodies& bodies, const Population& all, Communicator& ranks, Draw draw) {
  const size_t first = bodies.size();
  const IndexRange kept = bodies.append(all.count, all.component);
  const auto count = static_cast<double>(all.count);
#pragma omp parallel for
  for (size_t i = first; i < first + kept.size(); ++i) {
    Random random(all.seed, 0, all.first_draw + kept.begin + (i - first));
    const Phase phase = draw(random);
    bodies.positions[i] = phase.position;
    bodies.velocities[i] = phase.velocity;
    bodies.masses[i] = all.mass / count;
  }
  // Each component is put at rest by itself, or a heavy halo's noise would set a disc adrift.
  Phase mean{dvec3(0), dvec3(0)};
  for (size_t i = first; i < bodies.size(); ++i) {
    mean.position += bodies.positions[i] / count;
    mean.velocity += bodies.velocities[i] / count;
  }
  mean = {ranks.sum(mean.position), ranks.sum(mean.velocity)};
  for (size_t i = first; i < bodies.size(); ++i) {
    bodies.positions[i] -= mean.position;
    bodies.velocities[i] -= mean.velocity;
  }
}

/// Cut where it holds `share` of its mass.
void add_sphere(Bodies& bodies, const Population& all, Communicator& ranks, const Profile& density,
                const Profile& all_within, double share) {
  const MassProfile own(density, all.mass);
  const SpeedProfile speeds(
      density, all_within ? all_within : [&](double r) { return own.within(r); });
  add(bodies, all, ranks, [&](Random& random) {
    const double radius = own.radius_holding(share * random.uniform());
    const double speed = speeds.draw(radius, random);
    return Phase{radius * random.direction(), speed * random.direction()};
  });
}

Profile hernquist(double scale, double taper) {
  return
      [=](double r) { return std::exp(-r * r / (taper * taper)) / (r * std::pow(r + scale, 3)); };
}

/// An exponential disc of unit mass and scale length, with a sech² layer, in a spherical potential.
/// Its velocities follow the Jeans equations (Hernquist 1993).
class Disc {
 public:
  static constexpr double height = 0.15;
  static constexpr double edge = 7;
  static constexpr double toomre_q = 1.5;

  explicit Disc(const Profile& spheres_within) : spheres_within_(spheres_within) {
    constexpr double wave_step = 0.02;
    for (int i = 0; i < rings; ++i) {
      const double radius = (i + 0.5) * ring_width;
      double pull = 0;
      for (int j = 0; j < 2000; ++j) {
        const double k = (j + 0.5) * wave_step;
        pull += k * j1(k * radius) / std::pow(1 + k * k, 1.5) / (1 + k * height) * wave_step;
      }
      squared_speeds_[i] = radius * pull + spheres_within(std::hypot(radius, height)) * radius *
                                               radius / std::pow(std::hypot(radius, height), 3);
    }
  }

  static double mass_within(double radius) {
    return -std::expm1(-radius) - radius * std::exp(-radius);
  }

  /// Gas is on circular orbits, in a layer half as thick as the stars'.
  Phase draw(Random& random, bool is_gas) const {
    double radius = edge;
    while (radius >= edge) radius = -std::log(random.uniform() * random.uniform());
    const double z = height * std::atanh(2 * random.uniform() - 1);
    const double turn = random.angle();

    const int i = std::clamp(static_cast<int>(radius / ring_width - 0.5), 0, rings - 2);
    const double slope = (squared_speeds_[i + 1] - squared_speeds_[i]) / ring_width;
    const double r = std::max(radius, ring_width / 2);
    const double circular = squared_speeds_[i] + slope * (r - (i + 0.5) * ring_width);
    const double omega_squared = circular / (r * r);
    const double kappa_squared =
        std::clamp(slope / r + 2 * omega_squared, omega_squared, 4 * omega_squared);
    const double surface = std::exp(-r) / (2 * pi);
    const double radial = std::pow(toomre_q * 3.36 * surface, 2) / kappa_squared;
    const double azimuthal = radial * kappa_squared / (4 * omega_squared);
    const double beyond = std::hypot(r, 2 * height);
    const double vertical = pi * surface * height +
                            0.82 * height * height * spheres_within_(beyond) / std::pow(beyond, 3);
    const double streaming = std::sqrt(std::max(circular + radial * (1 - 2 * r) - azimuthal, 0.0));

    const dvec3 out(std::cos(turn), std::sin(turn), 0);
    if (is_gas)
      return {radius * out + dvec3(0, 0, z / 2), std::sqrt(circular) * dvec3(-out.y, out.x, 0)};
    const dvec3 noise{random.normal(), random.normal(), random.normal()};
    return {radius * out + dvec3(0, 0, z),
            glm::dmat3(out, {-out.y, out.x, 0}, {0, 0, 1}) *
                (noise * glm::sqrt(dvec3(radial, azimuthal, vertical)) + dvec3(0, streaming, 0))};
  }

 private:
  static constexpr int rings = 160;
  static constexpr double ring_width = 0.05;

  Profile spheres_within_;
  std::array<double, rings> squared_speeds_{};
};

constexpr double bulge_mass = 0.25;
constexpr double halo_mass = 5;
constexpr double galaxy_mass = 1 + bulge_mass + halo_mass;

/// In the order that Gadget's files need.
constexpr std::array galaxy_components{Component::gas, Component::halo, Component::disc,
                                       Component::bulge};

/// One component of a galaxy of `count` bodies.
void add_of_galaxy(Bodies& bodies, Component component, size_t count, uint64_t seed,
                   double gas_fraction, Communicator& ranks) {
  if (count < 16) fail("A galaxy needs 16 bodies or more, and this one would have {}.", count);
  const Profile bulge_density = hernquist(0.2, 2);
  const Profile halo_density = hernquist(5, 10);
  const MassProfile bulge(bulge_density, bulge_mass);
  const MassProfile halo(halo_density, halo_mass);
  const Profile spheres_within = [&](double r) { return bulge.within(r) + halo.within(r); };
  const Profile all_within = [&](double r) { return spheres_within(r) + Disc::mass_within(r); };

  const size_t in_disc = count * 9 / 16;
  const size_t in_bulge = count / 8;
  const size_t in_halo = count - in_disc - in_bulge;
  if (component == Component::halo) {
    add_sphere(bodies, {in_halo, component, halo_mass, seed}, ranks, halo_density, all_within, 1);
  } else if (component != Component::bulge) {
    const bool is_gas = component == Component::gas;
    const auto in_gas = static_cast<size_t>(gas_fraction * static_cast<double>(in_disc));
    const size_t own = is_gas ? in_gas : in_disc - in_gas;
    if (own == 0) return;
    const Disc disc(spheres_within);
    add(bodies,
        {own, component, static_cast<double>(own) / static_cast<double>(in_disc), seed,
         in_halo + (is_gas ? 0 : in_gas)},
        ranks, [&](Random& random) { return disc.draw(random, is_gas); });
  } else {
    add_sphere(bodies, {in_bulge, component, bulge_mass, seed, in_halo + in_disc}, ranks,
               bulge_density, all_within, 1);
  }
}

/// Its speed of sound is about a tenth of the speed of rotation.
void warm_gas(Bodies& bodies, double gas_fraction) {
  constexpr double internal_energy = 0.01;
  if (gas_fraction == 0) return;
  bodies.internal_energies = mapped(bodies.components, [](Component each) {
    return each == Component::gas ? internal_energy : 0;
  });
}

glm::dmat3 turned_by(dvec3 degrees) {
  const double angle = glm::length(degrees);
  return angle == 0 ? glm::dmat3(1)
                    : glm::mat3_cast(glm::angleAxis(glm::radians(angle), degrees / angle));
}

/// The second body's place and velocity from the first, on the way in.
Phase approach(const Encounter& orbit, double mass) {
  const double e = orbit.eccentricity;
  const double latus = orbit.pericentre * (1 + e);
  const double anomaly =
      e == 0 ? 0 : -std::acos(std::clamp((latus / orbit.separation - 1) / e, -1.0, 1.0));
  return {latus / (1 + e * std::cos(anomaly)) * dvec3(std::cos(anomaly), std::sin(anomaly), 0),
          std::sqrt(mass / latus) * dvec3(-std::sin(anomaly), e + std::cos(anomaly), 0)};
}

}  // namespace

Bodies plummer_sphere(size_t count, uint64_t seed, Communicator& ranks) {
  constexpr double scale = 3 * pi / 16;
  Bodies bodies{.wanted = ranks.part().of(count)};
  add_sphere(
      bodies, {count, Component::stars, 1, seed}, ranks,
      [](double r) { return std::pow(r * r + scale * scale, -2.5); }, {}, 0.999);
  return bodies;
}

Bodies hernquist_sphere(size_t count, uint64_t seed, Communicator& ranks) {
  Bodies bodies{.wanted = ranks.part().of(count)};
  add_sphere(bodies, {count, Component::stars, 1, seed}, ranks, hernquist(1.0 / 3, HUGE_VAL), {},
             0.99);
  return bodies;
}

Bodies cold_sphere(size_t count, uint64_t seed, Communicator& ranks) {
  Bodies bodies{.wanted = ranks.part().of(count)};
  add(bodies, {count, Component::stars, 1, seed}, ranks, [](Random& random) {
    const double radius = std::cbrt(random.uniform());
    return Phase{radius * random.direction(), dvec3(0)};
  });
  return bodies;
}

Bodies disc_galaxy(size_t count, uint64_t seed, Communicator& ranks, double gas_fraction) {
  Bodies bodies{.wanted = ranks.part().of(count)};
  for (const Component each : galaxy_components)
    add_of_galaxy(bodies, each, count, seed, gas_fraction, ranks);
  warm_gas(bodies, gas_fraction);
  return bodies;
}

Bodies galaxy_merger(size_t count, uint64_t seed, const Encounter& encounter, Communicator& ranks,
                     double gas_fraction) {
  if (encounter.separation < encounter.pericentre)
    fail("The separation cannot be less than the pericentre.");
  const double ratio = encounter.mass_ratio;
  const auto in_second = static_cast<size_t>(static_cast<double>(count) * ratio / (1 + ratio));
  const Phase relative = approach(encounter, galaxy_mass * (1 + ratio));

  Bodies bodies{.wanted = ranks.part().of(count)};
  for (const Component component : galaxy_components) {
    for (const bool is_second : {false, true}) {
      const glm::dmat3 tilt = turned_by(is_second ? encounter.second_tilt : encounter.first_tilt);
      const double mass = is_second ? ratio : 1;
      const double size = std::sqrt(mass);  // at the same surface density
      const double share = (is_second ? 1 : -ratio) / (1 + ratio);
      const size_t first = bodies.size();
      add_of_galaxy(bodies, component, is_second ? in_second : count - in_second,
                    is_second ? ~seed : seed, gas_fraction, ranks);
      for (size_t i = first; i < bodies.size(); ++i) {
        bodies.positions[i] = size * (tilt * bodies.positions[i]) + share * relative.position;
        bodies.velocities[i] =
            std::sqrt(mass / size) * (tilt * bodies.velocities[i]) + share * relative.velocity;
        bodies.masses[i] *= mass;
      }
    }
  }
  warm_gas(bodies, gas_fraction);
  return bodies;
}

}  // namespace corpuscle::gravity
