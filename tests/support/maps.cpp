#include "support/maps.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace corpuscle::test {
namespace {

/// Enough for the cells and regions of these tests.
std::vector<dvec3> shifts_of(const std::optional<Cell>& cell, int reach) {
  if (!cell) return {dvec3(0)};
  std::vector<dvec3> shifts;
  const Lattice cells{ivec3(2 * reach + 1)};
  for (uint32_t i = 0; i < cells.size(); ++i) {
    const dvec3 steps = cells.voxel(i) - reach;
    if (steps * dvec3(cell->periodic) == steps) shifts.push_back(cell->edges * steps);
  }
  return shifts;
}

}  // namespace

System System::random(size_t heavy_atoms, float side, unsigned seed,
                      const std::optional<Cell>& cell) {
  std::mt19937 generator(seed);
  const auto uniform = [&](float low, float high) {
    return std::uniform_real_distribution(low, high)(generator);
  };
  const auto in_cube = [&] {
    return vec3{uniform(-0.5F, 0.5F), uniform(-0.5F, 0.5F), uniform(-0.5F, 0.5F)};
  };
  const std::vector<dvec3> shifts = shifts_of(cell, 1);
  System system{.cell = cell};
  std::vector<vec3> heavy;
  while (heavy.size() < heavy_atoms) {
    const vec3 place = cell ? vec3(cell->edges * dvec3(in_cube() + 0.5F)) : side * in_cube();
    const bool is_crowded = std::ranges::any_of(heavy, [&](vec3 other) {
      return std::ranges::any_of(
          shifts, [&](dvec3 shift) { return glm::distance(place, other + vec3(shift)) < 3.2F; });
    });
    if (is_crowded) continue;
    heavy.push_back(place);
    // In braces, since compilers draw the arguments of a call in different orders.
    const vec2 own{uniform(1.7F, 2.2F), uniform(0.05F, 0.2F)};
    const vec2 light{uniform(0.22F, 1.35F), uniform(0.02F, 0.046F)};
    system.add(place, own.y, own.x);
    system.add(place + glm::normalize(in_cube()), light.y, light.x);
  }
  return system;
}

void System::add(vec3 position, float epsilon, float rmin_half) {
  positions.push_back(position);
  epsilons.push_back(epsilon);
  half_rmins.push_back(rmin_half);
}

std::string System::extxyz() const {
  std::string lines = text("{}\n", positions.size());
  for (int i = 0; i < 9 && cell; ++i) {
    lines +=
        text("{}{}{}", i == 0 ? "Lattice=\"" : "", cell->edges[i / 3][i % 3], i == 8 ? "\" " : " ");
  }
  lines += "Properties=species:S:1:pos:R:3:epsilon:R:1:rmin_half:R:1\n";
  for (size_t i = 0; i < positions.size(); ++i) {
    const vec3 p = positions[i];
    lines += text("{} {} {} {} {} {}\n", half_rmins[i] > 1.5 ? "C" : "H", p.x, p.y, p.z,
                  epsilons[i], half_rmins[i]);
  }
  return lines;
}

std::vector<float> sample(Backend& backend, const System& system, const ils::IlsOptions& options) {
  Device& device = backend.device();
  std::vector<uint32_t> all(system.positions.size());
  std::iota(all.begin(), all.end(), 0);
  const Array indices(all);
  const Array positions(system.positions);
  const Array epsilons(system.epsilons);
  const Array half_rmins(system.half_rmins);
  const ils::IlsAtoms atoms{{.count = static_cast<uint32_t>(all.size()),
                             .positions = positions.on(device).data(),
                             .indices = indices.on(device).data()},
                            {epsilons.on(device).data(), half_rmins.on(device).data()},
                            system.cell};
  Buffer<float> energies(device);
  Progress progress;
  backend.make<ils::Sampler>()->sample(atoms, options, energies.resize(options.lattice.size()),
                                       progress);
  return energies.download();
}

std::vector<double> direct_map(const System& system, const ils::IlsOptions& options) {
  const ils::Probe& probe = options.probe;
  const std::vector<dvec3> poses = ils::probe_poses(probe, options.orient);
  const std::vector<dvec3> shifts = shifts_of(system.cell, 4);
  const Lattice samples{ivec3(options.subres)};
  std::vector<double> map;
  for (uint32_t v = 0; v < options.lattice.size(); ++v) {
    const dvec3 centre = options.lattice.position(options.lattice.voxel(v));
    std::vector<std::pair<dvec3, size_t>> atoms;
    for (size_t i = 0; i < system.positions.size(); ++i) {
      for (const dvec3 shift : shifts) {
        const dvec3 offset = dvec3(system.positions[i]) + shift - centre;
        if (system.epsilons[i] > 0 && glm::length(offset) < options.cutoff + 6)
          atoms.emplace_back(offset, i);
      }
    }
    std::vector<double> energies;
    for (uint32_t s = 0; s < samples.size(); ++s) {
      const dvec3 place =
          options.lattice.steps * ((dvec3(samples.voxel(s)) + 0.5) / dvec3(options.subres) - 0.5);
      for (size_t k = 0; k < poses.size(); ++k) {
        const ils::ProbeAtom& own = probe[k % probe.size()];
        if (k % probe.size() == 0) energies.push_back(0);
        for (const auto& [offset, i] : atoms) {
          const double distance = std::max(glm::distance(offset, place + poses[k]), 1e-6);
          if (distance >= options.cutoff) continue;
          const auto fixed = system.fixed_pairs.find({k % probe.size(), i});
          const dvec2 pair = fixed != system.fixed_pairs.end()
                                 ? fixed->second
                                 : dvec2(std::sqrt(own.epsilon * system.epsilons[i]),
                                         own.rmin_half + system.half_rmins[i]);
          const double ratio = pair.y / distance;
          const double sixth = ratio * ratio * ratio * ratio * ratio * ratio;
          energies.back() += pair.x * (sixth * sixth - 2 * sixth) / options.thermal_energy;
        }
      }
    }
    const double lowest = std::ranges::min(energies);
    double sum = 0;
    for (const double energy : energies) sum += std::exp(lowest - energy);
    map.push_back(lowest - std::log(sum / static_cast<double>(energies.size())));
  }
  return map;
}

}  // namespace corpuscle::test
