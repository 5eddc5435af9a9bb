#include "md/models.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/ranges.hpp"
#include "compute/random.hpp"
#include "data/grid.hpp"

namespace corpuscle::md {
namespace {

constexpr double liquid_density = 0.8442;
/// The random stream that places atoms. It lies beyond the stream of any time step.
constexpr uint64_t placing = UINT64_MAX;

/// All the sites of the smallest fcc lattice in a cube that has at least `least` sites.
std::vector<dvec3> fcc_sites(size_t least, double side) {
  const auto cells =
      static_cast<size_t>(std::ceil(std::cbrt(static_cast<double>(least) / 4) - 1e-9));
  std::vector<dvec3> sites;
  sites.reserve(4 * cells * cells * cells);
  for (size_t i = 0; i < cells * cells * cells; ++i) {
    const dvec3 cell(glm::vec<3, size_t>(i % cells, i / cells % cells, i / cells / cells));
    for (const dvec3 site :
         {dvec3(0), dvec3(0.5, 0.5, 0), dvec3(0.5, 0, 0.5), dvec3(0, 0.5, 0.5)}) {
      sites.push_back((cell + site + 0.25) * (side / static_cast<double>(cells)));
    }
  }
  return sites;
}

template <class Key>
void keep_lowest(std::vector<dvec3>& sites, size_t count, Key key) {
  std::vector<std::pair<double, size_t>> order(sites.size());
  for (size_t i = 0; i < sites.size(); ++i) order[i] = {key(i), i};
  std::ranges::nth_element(order, order.begin() + count - 1);
  order.resize(count);
  std::ranges::sort(order, {}, &std::pair<double, size_t>::second);
  for (size_t i = 0; i < count; ++i) sites[i] = sites[order[i].second];
  sites.resize(count);
}

/// Lays the chains along a path that winds through a cubic lattice in the middle of the box.
void wind_chains(const FluidPlan& plan, Fluid& fluid) {
  const auto row =
      static_cast<size_t>(std::ceil(std::cbrt(static_cast<double>(plan.atoms)) - 1e-9));
  const size_t layers = (plan.atoms + row * row - 1) / (row * row);
  const dvec3 counts(row, row, layers);
  const dvec3 pitch = glm::min(fluid.box / counts, 1.1);
  for (size_t i = 0; i < plan.atoms; ++i) {
    const size_t line = i / row;
    const size_t layer = line / row;
    const dvec3 site(line % 2 == 0 ? i % row : row - 1 - i % row,
                     layer % 2 == 0 ? line % row : row - 1 - line % row, layer);
    fluid.positions.push_back(fluid.box / 2.0 + (site + 0.5 - counts / 2.0) * pitch);
    fluid.molecules.push_back(static_cast<int64_t>(1 + i / plan.chain_length));
    if (i % plan.chain_length > 0)
      fluid.bonds.push_back({static_cast<uint32_t>(i - 1), static_cast<uint32_t>(i), 0});
  }
  fluid.bond_type_count = 1;
  fluid.coefficients = {{"bond_k", {200}}, {"bond_r0", {0.97}}};
}

/// A cubic lattice whose rows and layers slide at random. No atoms overlap, and it melts at once.
std::vector<dvec3> sliding_sites(const FluidPlan& plan, double side) {
  const Lattice lattice{
      ivec3(static_cast<int>(std::ceil(std::cbrt(static_cast<double>(plan.atoms)) - 1e-9)))};
  const double row = lattice.counts.x;
  return mapped(indices_below(lattice.size()), [&](uint32_t i) {
    const ivec3 site = lattice.voxel(i);
    Random own(plan.seed, placing - 3, i);
    const dvec3 slide(Random(plan.seed, placing - 4, i - site.x).uniform(),
                      Random(plan.seed, placing - 5, site.z).uniform(), 0.5);
    const dvec3 jitter = 0.22 * (dvec3{own.uniform(), own.uniform(), own.uniform()} - 0.5);
    return glm::mod(dvec3(site) + slide + jitter, row) * (side / row);
  });
}

/// The binary mixture of Kob and Andersen (1995), with one atom in five of the second type.
void mix(const FluidPlan& plan, Fluid& fluid) {
  for (size_t first = 0; first + 5 <= plan.atoms; first += 5) {
    fluid.types[first + static_cast<size_t>(5 * Random(plan.seed, placing - 1, first).uniform())] =
        1;
  }
  fluid.type_count = 2;
  fluid.coefficients = {{"epsilon", {1, 0.5}}, {"sigma", {1, 0.88}}};
  fluid.pairs = {{1, 1}, {1.5, 0.8}, {1.5, 0.8}, {0.5, 0.88}};
}

}  // namespace

Fluid make_fluid(const FluidPlan& plan) {
  const std::string_view model = plan.model;
  const double usual = model == "droplet"   ? 0.08
                       : model == "slab"    ? 0.3
                       : model == "mixture" ? 1.2
                                            : liquid_density;
  const auto atoms = static_cast<double>(plan.atoms);
  const double volume = atoms / (plan.density > 0 ? plan.density : usual);
  const double liquid_side = std::cbrt(std::min(atoms / liquid_density, volume));
  Fluid fluid{.box = dvec3(std::cbrt(volume)),
              .types = std::vector<uint32_t>(plan.atoms),
              .ids = std::vector<int64_t>(plan.atoms)};
  std::iota(fluid.ids.begin(), fluid.ids.end(), 1);
  std::vector<dvec3>& sites = fluid.positions;
  if (model == "chains") {
    wind_chains(plan, fluid);
  } else if (model == "droplet") {
    // A sphere out of the lattice of a liquid that would fill the box, or twice the sphere
    const double side = std::min(fluid.box.x, 1.3 * liquid_side);
    sites =
        fcc_sites(static_cast<size_t>(std::ceil(atoms * std::pow(side / liquid_side, 3))), side);
    for (dvec3& site : sites) site += (fluid.box.x - side) / 2;
    keep_lowest(sites, plan.atoms,
                [&](size_t i) { return glm::distance(sites[i], fluid.box / 2.0); });
  } else {
    if (model == "slab")
      fluid.box = {liquid_side, liquid_side, volume / (liquid_side * liquid_side)};
    sites =
        model == "liquid" ? sliding_sites(plan, fluid.box.x) : fcc_sites(plan.atoms, fluid.box.x);
    keep_lowest(sites, plan.atoms,
                [&](size_t i) { return Random(plan.seed, placing, i).uniform(); });
    for (dvec3& site : sites) site.z += (fluid.box.z - fluid.box.x) / 2;
  }
  if (model == "mixture") mix(plan, fluid);
  return fluid;
}

std::vector<dvec3> thermal_velocities(const std::vector<double>& masses, double temperature,
                                      uint64_t seed) {
  std::vector<dvec3> velocities(masses.size());
  dvec3 momentum(0);
  for (size_t i = 0; i < masses.size(); ++i) {
    Random random(seed, placing - 2, i);
    velocities[i] = dvec3{random.normal(), random.normal(), random.normal()} / std::sqrt(masses[i]);
    momentum += masses[i] * velocities[i];
  }
  const dvec3 drift = momentum / std::accumulate(masses.begin(), masses.end(), 0.0);
  double twice_kinetic = 0;
  for (size_t i = 0; i < masses.size(); ++i) {
    velocities[i] -= drift;
    twice_kinetic += masses[i] * glm::dot(velocities[i], velocities[i]);
  }
  const double scale =
      std::sqrt(temperature * (3 * static_cast<double>(masses.size()) - 3) / twice_kinetic);
  for (dvec3& velocity : velocities) velocity *= scale;
  return velocities;
}

}  // namespace corpuscle::md
