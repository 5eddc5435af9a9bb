#include "molecule/chemistry/bonds.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "molecule/chemistry/elements.hpp"
#include "molecule/chemistry/residues.hpp"
#include "neighbours/point_tree.hpp"

namespace corpuscle::molecule {
namespace {

constexpr float tolerance = 0.45F;
constexpr float shortest_bond = 0.4F;
/// More atoms than this within reach of one are piled up, and searching on would be quadratic.
constexpr int most_neighbours = 200;

std::vector<neighbours::SearchPoint> atoms_that_bond(const Topology& topology,
                                                     std::span<const vec3> positions,
                                                     std::span<const uint32_t> among) {
  const TextColumn& residues = topology.labels("resname");
  const TextColumn& elements = topology.labels("element");
  const std::vector<ResidueKind> kinds = residue_kinds(residues.labels());
  std::vector<bool> is_inert = mapped(elements.labels(), [&](const std::string& symbol) {
    return is_one_of(symbol, "X He Ne Ar Kr Xe Rn");
  });
  std::vector<neighbours::SearchPoint> atoms;
  for (const uint32_t i : among) {
    if (kinds[residues.codes()[i]] != ResidueKind::ion && !is_inert[elements.codes()[i]]) {
      atoms.push_back({positions[i], i});
    }
  }
  return atoms;
}

}  // namespace

std::vector<Bond> bonds_among(std::span<const Bond> bonds, size_t count,
                              std::span<const uint32_t> rows) {
  constexpr uint32_t absent = UINT32_MAX;
  std::vector<uint32_t> places(count, absent);
  for (uint32_t i = 0; i < rows.size(); ++i) places[rows[i]] = i;
  std::vector<Bond> kept;
  for (const Bond& bond : bonds) {
    if (places[bond.first] != absent && places[bond.second] != absent)
      kept.push_back({places[bond.first], places[bond.second]});
  }
  return kept;
}

std::vector<Bond> bonds_by_distance(const Topology& topology, std::span<const vec3> positions,
                                    const std::optional<Cell>& cell,
                                    std::span<const uint32_t> among) {
  const std::vector<neighbours::SearchPoint> atoms = atoms_that_bond(topology, positions, among);
  const auto radius = [&](uint32_t i) {
    return element(topology.atomic_number[i]).covalent_radius;
  };
  float largest = 0;
  for (const auto& atom : atoms) largest = std::max(largest, radius(atom.index));
  const neighbours::PointTree tree(atoms, 2 * largest + tolerance, cell);

  const TextColumn& altlocs = topology.labels("altloc");
  const auto coexist = [&](uint32_t i, uint32_t j) {
    return altlocs[i].empty() || altlocs[j].empty() || altlocs[i] == altlocs[j];
  };
  std::vector<Bond> bonds;
#pragma omp parallel
  {
    std::vector<Bond> found;
#pragma omp for schedule(dynamic, 1024) nowait
    for (const neighbours::SearchPoint& atom : atoms) {
      const uint32_t i = atom.index;
      int seen = 0;
      // The larger atom of a pair finds it, so the many hydrogens need not look far.
      const float reach = 2 * radius(i) + tolerance;
      tree.any_nearer(atom.position, reach * reach, [&](uint32_t j, float squared) {
        const float longest = radius(i) + radius(j) + tolerance;
        if (squared >= longest * longest) return false;
        if (std::pair(radius(j), j) < std::pair(radius(i), i) &&
            squared > shortest_bond * shortest_bond && coexist(i, j)) {
          found.push_back({i, j});
        }
        return ++seen > most_neighbours;
      });
    }
#pragma omp critical
    bonds.insert(bonds.end(), found.begin(), found.end());
  }
  return bonds;
}

}  // namespace corpuscle::molecule
