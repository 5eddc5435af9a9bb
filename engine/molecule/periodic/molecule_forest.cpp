#include "molecule/periodic/molecule_forest.hpp"

#include <algorithm>

#include "molecule/chemistry/bonds.hpp"
#include "molecule/chemistry/residues.hpp"

namespace corpuscle::molecule {
namespace {

/// Virtual sites and beads may have no bonds, and then follow the particle before them.
std::vector<Bond> links_of(const Topology& topology) {
  constexpr uint32_t largest_residue = 1000;
  std::vector<Bond> links = topology.bonds();
  std::vector<bool> is_bonded(topology.count);
  for (const Bond& bond : links) is_bonded[bond.first] = is_bonded[bond.second] = true;
  const TextColumn& residues = topology.labels("resname");
  const TextColumn& chains = topology.labels("chain");
  const std::vector<ResidueKind> kinds = residue_kinds(residues.labels());
  const auto kind_of = [&](uint32_t i) { return kinds[residues.codes()[i]]; };
  for (uint32_t first = 0, end = 0; first < topology.count; first = end) {
    while (end < topology.count && topology.residue[end] == topology.residue[first]) ++end;
    if (end - first > largest_residue || residues[first].empty() ||
        kind_of(first) == ResidueKind::ion)
      continue;
    for (uint32_t i = first + 1; i < end; ++i) {
      if (!is_bonded[i] || !is_bonded[i - 1]) links.push_back({i - 1, i});
    }
    if (first > 0 && !is_bonded[first] && is_polymer(kind_of(first)) &&
        is_polymer(kind_of(first - 1)) && chains[first] == chains[first - 1] &&
        int64_t{topology.resid[first]} - topology.resid[first - 1] == 1)
      links.push_back({first - 1, first});
  }
  return links;
}

}  // namespace

std::vector<ForestNode> molecule_forest(const Frame& frame) {
  constexpr uint32_t unseen = UINT32_MAX;
  const auto count = static_cast<uint32_t>(frame.count());
  const BondGraph graph(count, links_of(*frame.topology));
  const std::span<const vec3> positions = frame.positions.host();
  const glm::mat3 to_fractions = frame.cell ? frame.cell->to_periodic_fractions() : glm::dmat3(0);

  std::vector<ForestNode> nodes(count, {unseen});
  std::vector<uint32_t> order;  // parents before their children
  std::vector<vec3> cells(count, vec3(0));
  for (uint32_t root = 0; root < count; ++root) {
    if (nodes[root].parent != unseen) continue;
    const size_t start = order.size();
    bool is_endless = false;
    nodes[root] = {root, root};
    order.push_back(root);
    for (size_t next = start; next < order.size(); ++next) {
      const uint32_t i = order[next];
      for (const uint32_t j : graph.neighbours(i)) {
        const vec3 cell =
            cells[i] + glm::floor(to_fractions * (positions[i] - positions[j]) + 0.5F);
        if (nodes[j].parent == unseen) {
          nodes[j] = {i, root};
          cells[j] = cell;
          order.push_back(j);
        }
        is_endless = is_endless || cells[j] != cell;
      }
    }
    for (size_t k = start; is_endless && k < order.size(); ++k)
      nodes[order[k]] = {order[k], order[k]};
  }

  std::vector<uint32_t> sizes(count, 1);
  for (size_t k = count; k-- > 0;) {
    if (nodes[order[k]].parent != order[k]) sizes[nodes[order[k]].parent] += sizes[order[k]];
  }
  // Until its children have their places, `leave` is the next free one within an atom's stretch.
  uint32_t free = 0;
  for (const uint32_t i : order) {
    uint32_t& place = nodes[i].parent == i ? free : nodes[nodes[i].parent].leave;
    nodes[i].enter = place;
    nodes[i].leave = place + 1;
    place += 2 * sizes[i];
  }
  return nodes;
}

}  // namespace corpuscle::molecule
