#include <algorithm>
#include <array>
#include <map>

#include "molecule/forcefield/lennard_jones.hpp"

namespace corpuscle::molecule {

std::vector<std::vector<uint32_t>> molecules_of_formula(const Topology& topology,
                                                        std::vector<uint8_t> atomic_numbers) {
  std::ranges::sort(atomic_numbers);
  if (atomic_numbers.empty() || atomic_numbers[0] == 0) return {};
  const std::vector<uint8_t>& elements = topology.atomic_number;
  std::vector<std::vector<uint32_t>> found;
  const uint8_t first = atomic_numbers[0];
  if (atomic_numbers.size() == 1 && contains(std::array{2, 10, 18, 36, 54, 86}, first)) {
    for (uint32_t i = 0; i < topology.count; ++i) {
      if (elements[i] == first) found.push_back({i});
    }
    return found;
  }
  const bool has_residues = topology.labels("resname").labels() != std::vector<std::string>{""};
  const std::vector<uint32_t> groups = has_residues ? topology.residue : topology.fragments();
  std::vector<uint32_t> sizes(topology.count);
  for (size_t i = 0; i < topology.count; ++i) sizes[groups[i]] += elements[i] != 0 ? 1 : 0;
  std::map<uint32_t, std::vector<uint32_t>> candidates;
  for (uint32_t i = 0; i < topology.count; ++i) {
    if (sizes[groups[i]] == atomic_numbers.size() && contains(atomic_numbers, elements[i]))
      candidates[groups[i]].push_back(i);
  }
  for (auto& [group, atoms] : candidates) {
    const auto element_of = [&](uint32_t i) { return elements[i]; };
    if (std::ranges::is_permutation(atoms, atomic_numbers, {}, element_of))
      found.push_back(std::move(atoms));
  }
  return found;
}

}  // namespace corpuscle::molecule
