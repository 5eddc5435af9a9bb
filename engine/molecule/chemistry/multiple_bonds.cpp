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

MultipleBonds::MultipleBonds(const Topology& topology, std::span<const uint32_t> chosen) {
  if (topology.bond_orders.empty()) return;
  const BondGraph graph(topology);
  for (const Bond places : bonds_among(topology.bonds(), topology.count, chosen)) {
    const Bond atoms{chosen[places.first], chosen[places.second]};
    if (const BondOrder order = topology.order_of(atoms); order != BondOrder::single)
      bonds_.push_back({atoms, places, atom_beside(graph, atoms), order});
  }
}

Marks MultipleBonds::marks(const Frame& frame, std::span<const Rgba> colours, float radius,
                           float offset) const {
  constexpr float longest = 3;  // beyond it, a periodic cell has split the bond
  const std::span<const vec3> positions = frame.positions.host();
  Marks made;
  for (const Stated& bond : bonds_) {
    const vec3 start = positions[bond.atoms.first];
    const vec3 way = positions[bond.atoms.second] - start;
    if (glm::length(way) == 0 || glm::length(way) > longest) continue;
    vec3 normal = glm::cross(way, positions[bond.beside] - start);
    if (glm::length(normal) < 0.05F) normal = glm::cross(way, vec3(0.48F, 0.6F, 0.64F));
    const vec3 side = offset * glm::normalize(glm::cross(normal, way));
    const auto add = [&](vec3 shift, float from, float to) {
      const auto first = static_cast<uint32_t>(made.balls.size());
      for (const float along : {from, to}) {
        made.balls.push_back({start + along * way + shift, radius,
                              colours[along < 0.5F ? bond.places.first : bond.places.second],
                              along < 0.5F ? bond.atoms.first : bond.atoms.second});
      }
      made.sticks.push_back({first, first + 1});
    };
    if (bond.order == BondOrder::aromatic) {
      add(side, 0.24F, 0.38F);
      add(side, 0.62F, 0.76F);
    } else {
      add(side, 0.22F, 0.78F);
    }
    if (bond.order == BondOrder::threefold) add(-side, 0.22F, 0.78F);
  }
  return made;
}

}  // namespace corpuscle::molecule
