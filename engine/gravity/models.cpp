#include "gravity/models.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <numbers>

#include "core/error.hpp"
#include "gravity/sphere.hpp"

namespace corpuscle {
namespace {

using std::numbers::pi;

struct Phase {
  dvec3 position;
  dvec3 velocity;
};

/// `draw` is called from several threads.
template <class Draw>
void add(Bodies& bodies, size_t count, Component component, double mass, uint64_t seed, Draw draw) {
  const size_t first = bodies.size();
  bodies.append(count, component);
#pragma omp parallel for
  for (size_t i = first; i < first + count; ++i) {
    Random random(seed, 0, i);
    const Phase phase = draw(random);
    bodies.positions[i] = phase.position;
    bodies.velocities[i] = phase.velocity;
    bodies.masses[i] = mass / static_cast<double>(count);
  }
  // Each component is put at rest by itself, or a heavy halo's noise would set a disc adrift.
  Phase mean{dvec3(0), dvec3(0)};
  for (size_t i = first; i < first + count; ++i) {
    mean.position += bodies.positions[i] / static_cast<double>(count);
    mean.velocity += bodies.velocities[i] / static_cast<double>(count);
  }
  for (size_t i = first; i < first + count; ++i) {
    bodies.positions[i] -= mean.position;
    bodies.velocities[i] -= mean.velocity;
  }
}

/// Cut where it holds `share` of its mass.
void add_sphere(Bodies& bodies, size_t count, Component component, double mass, uint64_t seed,
                const Profile& density, const Profile& all_within, double share) {
  const MassProfile own(density, mass);
  const SpeedProfile speeds(
      density, all_within ? all_within : [&](double r) { return own.within(r); });
  add(bodies, count, component, mass, seed, [&](Random& random) {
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

  Phase draw(Random& random) const {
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

Bodies plummer_sphere(size_t count, uint64_t seed) {
  constexpr double scale = 3 * pi / 16;
  Bodies bodies;
  add_sphere(
      bodies, count, Component::stars, 1, seed,
      [](double r) { return std::pow(r * r + scale * scale, -2.5); }, {}, 0.999);
  return bodies;
}

Bodies hernquist_sphere(size_t count, uint64_t seed) {
  Bodies bodies;
  add_sphere(bodies, count, Component::stars, 1, seed, hernquist(1.0 / 3, HUGE_VAL), {}, 0.99);
  return bodies;
}

Bodies cold_sphere(size_t count, uint64_t seed) {
  Bodies bodies;
  add(bodies, count, Component::stars, 1, seed, [](Random& random) {
    const double radius = std::cbrt(random.uniform());
    return Phase{radius * random.direction(), dvec3(0)};
  });
  return bodies;
}

Bodies disc_galaxy(size_t count, uint64_t seed) {
  if (count < 16) fail("A galaxy needs 16 bodies or more, and this one would have {}.", count);
  const Profile bulge_density = hernquist(0.2, 2);
  const Profile halo_density = hernquist(5, 10);
  const MassProfile bulge(bulge_density, bulge_mass);
  const MassProfile halo(halo_density, halo_mass);
  const Profile spheres_within = [&](double r) { return bulge.within(r) + halo.within(r); };
  const Profile all_within = [&](double r) { return spheres_within(r) + Disc::mass_within(r); };
  const Disc disc(spheres_within);

  const size_t in_disc = count * 9 / 16;
  const size_t in_bulge = count / 8;
  Bodies bodies;
  add_sphere(bodies, count - in_disc - in_bulge, Component::halo, halo_mass, seed, halo_density,
             all_within, 1);
  add(bodies, in_disc, Component::disc, 1, seed, [&](Random& random) { return disc.draw(random); });
  add_sphere(bodies, in_bulge, Component::bulge, bulge_mass, seed, bulge_density, all_within, 1);
  return bodies;
}

Bodies galaxy_merger(size_t count, uint64_t seed, const Encounter& encounter) {
  if (encounter.separation < encounter.pericentre)
    fail("The separation cannot be less than the pericentre.");
  const double ratio = encounter.mass_ratio;
  const auto in_second = static_cast<size_t>(static_cast<double>(count) * ratio / (1 + ratio));
  const std::array galaxies{disc_galaxy(count - in_second, seed), disc_galaxy(in_second, ~seed)};
  const Phase relative = approach(encounter, galaxy_mass * (1 + ratio));

  // By component, which is the order that Gadget's files need.
  Bodies bodies;
  for (const Component component : {Component::halo, Component::disc, Component::bulge}) {
    for (const bool is_second : {false, true}) {
      const Bodies& galaxy = galaxies[is_second ? 1 : 0];
      const glm::dmat3 tilt = turned_by(is_second ? encounter.second_tilt : encounter.first_tilt);
      const double mass = is_second ? ratio : 1;
      const double size = std::sqrt(mass);  // at the same surface density
      const double share = (is_second ? 1 : -ratio) / (1 + ratio);
      const auto [first, end] = std::ranges::equal_range(galaxy.components, component);
      size_t to = bodies.size();
      bodies.append(end - first, component);
      for (size_t from = first - galaxy.components.begin(); to < bodies.size(); ++from, ++to) {
        bodies.positions[to] = size * (tilt * galaxy.positions[from]) + share * relative.position;
        bodies.velocities[to] =
            std::sqrt(mass / size) * (tilt * galaxy.velocities[from]) + share * relative.velocity;
        bodies.masses[to] = mass * galaxy.masses[from];
      }
    }
  }
  return bodies;
}

}  // namespace corpuscle
