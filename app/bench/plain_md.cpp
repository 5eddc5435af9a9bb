#include <algorithm>

#include "app/bench/plain.hpp"

namespace corpuscle::app {

PlainAtom plain_atom(std::span<const md::AtomState> atoms, std::span<const TypedBond> bonds,
                     const md::Params& params, size_t atom) {
  const auto way_to = [&](size_t other) {
    const dvec3 boxes = atoms[other].in_boxes() - atoms[atom].in_boxes();
    return (boxes - glm::round(boxes)) * params.box;
  };
  PlainAtom sums;
  const auto add = [&](dvec3 way, double energy, double slope) {
    sums.force += slope * glm::normalize(way);
    sums.energy += energy / 2;
    sums.virial -= slope * glm::length(way) / 2;
  };
  std::vector<size_t> excluded{atom};
  for (const TypedBond& bond : bonds) {
    if (bond.first != atom && bond.second != atom) continue;
    const dvec3 way = way_to(excluded.emplace_back(bond.first == atom ? bond.second : bond.first));
    const double stretch = glm::length(way) - params.bonds[bond.type].y;
    add(way, params.bonds[bond.type].x * stretch * stretch,
        2 * params.bonds[bond.type].x * stretch);
  }
  for (size_t other = 0; other < atoms.size(); ++other) {
    const dvec3 way = way_to(other);
    const double r = glm::length(way);
    if (r >= params.cutoff || contains(excluded, other)) continue;
    const dvec2 pair = params.pairs[atoms[atom].type * params.masses.size() + atoms[other].type];
    const auto energy = [&](double at) {
      return 4 * pair.x * (std::pow(pair.y / at, 12) - std::pow(pair.y / at, 6));
    };
    add(way, energy(r) - (params.is_shifted ? energy(params.cutoff) : 0),
        24 * pair.x / r * (std::pow(pair.y / r, 6) - 2 * std::pow(pair.y / r, 12)));
  }
  return sums;
}

}  // namespace corpuscle::app
