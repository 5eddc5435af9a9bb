#include "pipeline/maps/enclosure.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>

#include "molecule/chemistry/residues.hpp"

namespace corpuscle::pipeline {
namespace {

constexpr float blocking_radius = 2.4F;
constexpr float sight = 12;
constexpr int direction_count = 64;

/// Evenly spread unit vectors, on a Fibonacci spiral.
const std::array<vec3, direction_count>& directions() {
  static const auto all = [] {
    std::array<vec3, direction_count> made{};
    for (int k = 0; k < direction_count; ++k) {
      const double z = 1 - (2.0 * k + 1) / direction_count;
      const double turn = 2 * std::numbers::pi * std::numbers::phi * k;
      made[k] = {std::sqrt(1 - z * z) * dvec2(std::cos(turn), std::sin(turn)), z};
    }
    return made;
  }();
  return all;
}

}  // namespace

std::vector<neighbours::SearchPoint> solute_of(const Frame& frame,
                                               std::span<const uint32_t> atoms) {
  const TextColumn& names = frame.topology->labels("resname");
  const std::vector<molecule::ResidueKind> kinds = molecule::residue_kinds(names.labels());
  const std::span<const vec3> positions = frame.positions.host();
  std::vector<neighbours::SearchPoint> solute;
  for (const uint32_t i : atoms) {
    const molecule::ResidueKind kind = kinds[names.codes()[i]];
    if (kind != molecule::ResidueKind::water && kind != molecule::ResidueKind::ion &&
        frame.topology->atomic_number[i] != 1)
      solute.push_back({positions[i], i});
  }
  return solute;
}

bool is_solvated(const Frame& frame, std::span<const uint32_t> atoms, size_t solute) {
  const TextColumn& names = frame.topology->labels("resname");
  const std::vector<molecule::ResidueKind> kinds = molecule::residue_kinds(names.labels());
  const auto is_water = [&](uint32_t i) {
    return kinds[names.codes()[i]] == molecule::ResidueKind::water;
  };
  return std::cmp_greater(std::ranges::count_if(atoms, is_water), solute);
}

std::optional<Enclosure> Enclosure::of(const Frame& frame,
                                       const std::vector<neighbours::SearchPoint>& solute) {
  constexpr size_t fewest_atoms = 300;
  const TextColumn& names = frame.topology->labels("resname");
  const std::vector<molecule::ResidueKind> kinds = molecule::residue_kinds(names.labels());
  const auto is_of_polymer = [&](const neighbours::SearchPoint& atom) {
    return molecule::is_polymer(kinds[names.codes()[atom.index]]);
  };
  if (std::cmp_less(std::ranges::count_if(solute, is_of_polymer), fewest_atoms))
    return std::nullopt;
  return Enclosure(frame, solute);
}

Enclosure::Enclosure(const Frame& frame, const std::vector<neighbours::SearchPoint>& solute)
    : origin_(frame.origin), tree_(solute, sight, frame.cell) {}

float Enclosure::at(dvec3 place) const {
  const auto& all = directions();
  uint64_t open = UINT64_MAX;
  tree_.any_neighbour(place - origin_, [&](const neighbours::Neighbour& atom) {
    const float beyond = atom.squared_distance - blocking_radius * blocking_radius;
    const float least = std::sqrt(std::max(beyond, 0.0F));
    for (uint64_t left = open; left != 0; left &= left - 1) {
      const int k = std::countr_zero(left);
      open &= ~(static_cast<uint64_t>(glm::dot(all[k], atom.offset) >= least) << k);
    }
    return open == 0;
  });
  return 1 - static_cast<float>(std::popcount(open)) / direction_count;
}

std::vector<float> Enclosure::openness(const Lattice& lattice) const {
  // Enclosure varies slowly in space, so it is found on a coarser lattice and interpolated.
  constexpr double coarse_spacing = 2;
  constexpr float within = 0.92F;
  constexpr float outside = 0.8F;
  const int stride = std::max(static_cast<int>(coarse_spacing / glm::length(lattice.steps[0])), 1);
  const Lattice coarse{(lattice.counts - 1) / stride + 2};
  std::vector<float> shares(coarse.size());
#pragma omp parallel for schedule(dynamic, 64)
  for (size_t i = 0; i < shares.size(); ++i)
    shares[i] = at(lattice.position(stride * coarse.voxel(i)));
  std::vector<float> fine(lattice.size());
#pragma omp parallel for
  for (size_t i = 0; i < fine.size(); ++i) {
    const ivec3 voxel = lattice.voxel(i);
    const vec3 part = vec3(voxel % stride) / static_cast<float>(stride);
    float share = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const ivec3 step(corner & 1, corner >> 1 & 1, corner >> 2);
      const vec3 weight = glm::mix(1.0F - part, part, vec3(step));
      share += weight.x * weight.y * weight.z * shares[coarse.index(voxel / stride + step)];
    }
    fine[i] = std::clamp((within - share) / (within - outside), 0.0F, 1.0F);
  }
  return fine;
}

}  // namespace corpuscle::pipeline
