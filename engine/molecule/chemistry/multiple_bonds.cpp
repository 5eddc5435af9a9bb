#include "molecule/chemistry/multiple_bonds.hpp"

#include <algorithm>

#include "molecule/chemistry/bonds.hpp"

namespace corpuscle::molecule {
namespace {

/// Whether a way of so many bonds leads to the goal, without turning back.
bool leads_to(const BondGraph& graph, uint32_t before, uint32_t from, uint32_t goal, int steps,
              uint32_t barred) {
  constexpr size_t most_bonds = 6;  // an atom with more is a metal, and in no ring that is drawn
  if (steps == 0 || from == goal) return steps == 0 && from == goal;
  return graph.neighbours(from).size() <= most_bonds &&
         std::ranges::any_of(graph.neighbours(from), [&](uint32_t next) {
           return next != before && next != barred &&
                  leads_to(graph, from, next, goal, steps - 1, barred);
         });
}

/// The next atom in the bond's ring, of six atoms if there is one. Without a ring it is any
/// neighbour, and without that the bond's own end.
uint32_t atom_beside(const BondGraph& graph, Bond bond) {
  for (const int size : {6, 5, 7}) {
    for (const uint32_t next : graph.neighbours(bond.first)) {
      if (next != bond.second &&
          leads_to(graph, bond.first, next, bond.second, size - 2, bond.first))
        return next;
    }
  }
  for (const uint32_t end : {bond.first, bond.second}) {
    for (const uint32_t next : graph.neighbours(end)) {
      if (next != bond.first && next != bond.second) return next;
    }
  }
  return bond.first;
}

}  // namespace

std::vector<MultipleBond> multiple_bonds(const Topology& topology,
                                         std::span<const uint32_t> chosen) {
  std::vector<MultipleBond> found;
  const BondGraph graph(topology);
  for (const Bond places : bonds_among(topology.bonds(), topology.count, chosen)) {
    const Bond atoms{chosen[places.first], chosen[places.second]};
    if (const BondOrder order = topology.order_of(atoms); order != BondOrder::single)
      found.push_back({atoms, places, atom_beside(graph, atoms), order});
  }
  return found;
}

}  // namespace corpuscle::molecule
