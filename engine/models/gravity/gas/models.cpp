#include "gravity/gas/models.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/ranges.hpp"
#include "gravity/gas/kernels.hpp"

namespace corpuscle::gravity {
namespace {

constexpr std::array cubic_basis{dvec3(1, 1, 1), dvec3(1, 3, 3), dvec3(3, 1, 3), dvec3(3, 3, 1)};

/// The sites of so many cells from a corner on. The basis is in quarters of a cell.
void add_lattice(std::vector<dvec3>& sites, dvec3 corner, ivec3 cells, dvec3 cell,
                 std::span<const dvec3> basis = cubic_basis) {
  for (int z = 0; z < cells.z; ++z) {
    for (int y = 0; y < cells.y; ++y) {
      for (int x = 0; x < cells.x; ++x) {
        for (const dvec3 site : basis)
          sites.push_back(corner + cell * (dvec3(x, y, z) + site / 4.0));
      }
    }
  }
}

int whole_number(double value, int least) {
  return std::max(static_cast<int>(std::lround(value)), least);
}

/// Gas at rest on these sites, whose particles share the total `mass`.
Bodies gas_at(std::vector<dvec3> sites, double mass, double internal_energy) {
  Bodies bodies;
  bodies.append(sites.size(), Component::gas);
  bodies.positions = std::move(sites);
  std::ranges::fill(bodies.masses, mass / static_cast<double>(bodies.size()));
  bodies.internal_energies.assign(bodies.size(), internal_energy);
  return bodies;
}

Cell centred_box(dvec3 sides) {
  return {{sides.x, 0, 0, 0, sides.y, 0, 0, 0, sides.z}, glm::bvec3(true), -sides / 2.0};
}

/// About `count` lattice sites, which fill a ball of radius 1.
std::vector<dvec3> lattice_ball(size_t count) {
  const double side =
      std::cbrt(16 * std::numbers::pi / 3 / static_cast<double>(std::max<size_t>(count, 100)));
  const int half = static_cast<int>(1 / side) + 1;
  std::vector<dvec3> sites;
  // The lattice is then the same seen from either side of the origin.
  add_lattice(sites, dvec3(-half * side) + dvec3(side / 4, -side / 4, -side / 4),
              ivec3(2 * half + 1), dvec3(side));
  std::erase_if(sites, [](dvec3 site) { return glm::length(site) >= 1; });
  return sites;
}

/// The box runs from -1 to 1 along x, so a second, mirrored tube starts at its ends. The lattice's
/// close-packed rows lie along the tube. Squeezed along a cubic axis, it would keep an error of 2%.
Bodies sod_tube(size_t count, double gamma) {
  constexpr std::array basis{dvec3(1, 1, 1), dvec3(3, 3, 3)};
  const double wanted = static_cast<double>(count) / 18;  // cells of the thin gas
  const int wide = whole_number(std::cbrt(wanted / 32), 3);
  const int deep = whole_number(wide / std::numbers::sqrt2, 2);
  const ivec3 cells(whole_number(wanted / (wide * deep), 4), wide, deep);
  const dvec3 cell = dvec3(1, 1, std::numbers::sqrt2) / static_cast<double>(cells.x);
  const dvec3 sides = dvec3(2, 1, 1) * dvec3(cells) * cell;
  std::vector<dvec3> sites;
  add_lattice(sites, -sides / 2.0, 2 * cells, cell / 2.0, basis);
  const size_t dense = sites.size();
  add_lattice(sites, {0, -sides.y / 2, -sides.z / 2}, cells, cell, basis);
  Bodies bodies = gas_at(std::move(sites), 1.125 * sides.y * sides.z, 0.1 / 0.125 / (gamma - 1));
  std::fill_n(bodies.internal_energies.begin(), dense, 1 / (gamma - 1));
  bodies.box = centred_box(sides);
  return bodies;
}

/// Sedov's blast wave. Its energy of 1 is spread by the smoothing kernel, over about 60 particles.
Bodies sedov_blast(size_t count, double /*gamma*/) {
  constexpr double cold = 1e-5;
  const int cells = whole_number(std::cbrt(static_cast<double>(count) / 4), 4);
  std::vector<dvec3> sites;
  add_lattice(sites, dvec3(-0.5), ivec3(cells), dvec3(1.0 / cells));
  Bodies bodies = gas_at(std::move(sites), 1, cold);
  const double h = 1.2 * std::cbrt(bodies.masses[0]);
  const std::vector<double> weights = mapped(bodies.positions, [&](dvec3 site) -> double {
    return CubicKernel::at(static_cast<float>(glm::length(site) / h)).x;
  });
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0) * bodies.masses[0];
  for (size_t i = 0; i < bodies.size(); ++i) bodies.internal_energies[i] += weights[i] / total;
  bodies.box = centred_box(dvec3(1));
  return bodies;
}

Bodies evrard_sphere(size_t count, double /*gamma*/) {
  Bodies bodies = gas_at(lattice_ball(count), 1, 0.05);
  for (dvec3& position : bodies.positions) position *= std::sqrt(glm::length(position));
  return bodies;
}

/// The rotating cloud of Boss and Bodenheimer (1979). Its thermal and rotational energies are 0.25
/// and 0.20 of the gravitational, and its density goes as 1 + 0.5 cos 2φ.
Bodies rotating_cloud(size_t count, double gamma) {
  constexpr double squared_sound = 0.1;
  const double spin = std::sqrt(0.6);
  Bodies bodies = gas_at(lattice_ball(count), 1, squared_sound / (gamma - 1));
  for (size_t i = 0; i < bodies.size(); ++i) {
    dvec3& position = bodies.positions[i];
    const double even = std::atan2(position.y, position.x);
    double angle = even;
    for (int round = 0; round < 8; ++round)
      angle -= (angle + 0.25 * std::sin(2 * angle) - even) / (1 + 0.5 * std::cos(2 * angle));
    position = {std::hypot(position.x, position.y) * dvec2(std::cos(angle), std::sin(angle)),
                position.z};
    bodies.velocities[i] = spin * dvec3(-position.y, position.x, 0);
  }
  return bodies;
}

/// A layer of twice the density slides through the rest, with smooth edges at y = ±0.25.
Bodies shear_layer(size_t count, double gamma) {
  constexpr double edge = 0.025;
  constexpr double pressure = 2.5;
  constexpr int deep = 3;
  const int across = whole_number(std::sqrt(static_cast<double>(count) / (4 * deep)), 8);
  const dvec3 sides(1, 1, static_cast<double>(deep) / across);
  std::vector<dvec3> sites;
  add_lattice(sites, -sides / 2.0, {across, across, deep}, dvec3(1.0 / across));
  const auto within = [](double y) {
    return (std::tanh((y + 0.25) / edge) - std::tanh((y - 0.25) / edge)) / 2;
  };
  const auto mass_to = [](double y) {
    return y + edge / 2 * std::log(std::cosh((y + 0.25) / edge) / std::cosh((y - 0.25) / edge));
  };
  Bodies bodies = gas_at(std::move(sites), 1.5 * sides.z, 0);
  for (size_t i = 0; i < bodies.size(); ++i) {
    dvec3& position = bodies.positions[i];
    const double mass = 1.5 * position.y;
    for (int round = 0; round < 12; ++round)
      position.y -= (mass_to(position.y) - mass) / (1 + within(position.y));
    const double share = within(position.y);
    bodies.velocities[i] = {0.5 - share, 0.025 * std::sin(4 * std::numbers::pi * position.x), 0};
    bodies.internal_energies[i] = pressure / ((gamma - 1) * (1 + share));
  }
  bodies.box = centred_box(sides);
  return bodies;
}

}  // namespace

std::span<const GasModel> gas_models() {
  static constexpr GasModel all[] = {{"sod", sod_tube},
                                     {"sedov", sedov_blast},
                                     {"evrard", evrard_sphere, true},
                                     {"cloud", rotating_cloud, true, true},
                                     {"kelvin_helmholtz", shear_layer}};
  return all;
}

}  // namespace corpuscle::gravity
