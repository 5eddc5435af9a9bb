#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "molecule/chemistry/bonds.hpp"

namespace corpuscle::molecule {

BondGraph::BondGraph(size_t atoms, const std::vector<Bond>& bonds)
    : starts_(atoms + 1), neighbours_(2 * bonds.size()) {
  for (const Bond& bond : bonds) {
    ++starts_[bond.first + 1];
    ++starts_[bond.second + 1];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<size_t> next = starts_;
  for (const Bond& bond : bonds) {
    neighbours_[next[bond.first]++] = bond.second;
    neighbours_[next[bond.second]++] = bond.first;
  }
}

/// What is left when ends are cut off until there are none.
std::vector<bool> BondGraph::atoms_on_cycles() const {
  const size_t count = starts_.size() - 1;
  std::vector<bool> is_left(count, true);
  std::vector<size_t> degrees(count);
  std::vector<uint32_t> ends;
  for (uint32_t i = 0; i < count; ++i) {
    degrees[i] = neighbours(i).size();
    if (degrees[i] < 2) ends.push_back(i);
  }
  while (!ends.empty()) {
    const uint32_t end = ends.back();
    ends.pop_back();
    is_left[end] = false;
    for (const uint32_t other : neighbours(end)) {
      if (--degrees[other] == 1) ends.push_back(other);
    }
  }
  return is_left;
}

void BondGraph::for_each_ring(size_t most,
                              const std::function<void(std::span<const uint32_t>)>& visit) const {
  constexpr size_t most_steps = 100'000;  // from one atom
  const std::vector<bool> may_be_in_ring = atoms_on_cycles();
  const auto are_bonded = [&](uint32_t a, uint32_t b) {
    return std::ranges::binary_search(neighbours(a), b);
  };
  std::vector<uint32_t> path;
  size_t steps = 0;
  // A ring is found from its lowest atom, in the direction of that atom's lower neighbour.
  const auto extend = [&](const auto& self) -> void {
    if (++steps > most_steps)
      fail("The bonds are too dense to search for rings of {} atoms. Ask for smaller rings.", most);
    for (const uint32_t next : neighbours(path.back())) {
      const auto bars = [&](uint32_t atom) { return atom == next || are_bonded(atom, next); };
      if (next <= path[0] || !may_be_in_ring[next] ||
          (path.size() > 1 && std::any_of(path.begin() + 1, path.end() - 1, bars)))
        continue;
      path.push_back(next);
      if (path.size() > 2 && are_bonded(next, path[0])) {
        if (path[1] < next) visit(path);
      } else if (path.size() < most) {
        self(self);
      }
      path.pop_back();
    }
  };
  for (uint32_t i = 0; i < may_be_in_ring.size() && most > 2; ++i) {
    path = {i};
    steps = 0;
    if (may_be_in_ring[i]) extend(extend);
  }
}

}  // namespace corpuscle::molecule
