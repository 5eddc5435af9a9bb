#include "data/topology.hpp"

#include <algorithm>

namespace corpuscle {

const std::vector<Bond>& Topology::bonds() const {
  const std::scoped_lock lock(bonds_mutex_);
  if (bonds_found_ || !find_bonds) return bonds_;
  bonds_ = find_bonds(*this);
  for (Bond& bond : bonds_) {
    if (bond.first > bond.second) std::swap(bond.first, bond.second);
  }
  std::erase_if(bonds_, [](const Bond& bond) { return bond.first == bond.second; });
  std::ranges::sort(bonds_);
  bonds_.erase(std::ranges::unique(bonds_).begin(), bonds_.end());
  bonds_found_ = true;
  return bonds_;
}

BondOrder Topology::order_of(Bond bond) const {
  if (const auto* stated = find_in(bond_orders.by_atoms, bond)) return *stated;
  if (bond_orders.by_names.empty() || residue[bond.first] != residue[bond.second])
    return BondOrder::single;
  const auto [first, second] = std::minmax(labels("name")[bond.first], labels("name")[bond.second]);
  const auto* named =
      find_in(bond_orders.by_names, std::array{labels("resname")[bond.first], first, second});
  return named != nullptr ? *named : BondOrder::single;
}

std::vector<uint32_t> Topology::fragments() const {
  // Union-find in which a parent never has a higher index than its child.
  std::vector<uint32_t> parent = indices_below(count);
  const auto root = [&](uint32_t i) {
    while (parent[i] != i) i = parent[i] = parent[parent[i]];
    return i;
  };
  for (const Bond& bond : bonds()) {
    const uint32_t a = root(bond.first);
    const uint32_t b = root(bond.second);
    parent[std::max(a, b)] = std::min(a, b);
  }
  std::vector<uint32_t> fragment(count);
  uint32_t next = 0;
  for (size_t i = 0; i < count; ++i) fragment[i] = parent[i] == i ? next++ : fragment[parent[i]];
  return fragment;
}

}  // namespace corpuscle
