#include "md/tables.hpp"

#include <numeric>

namespace corpuscle::md {

std::vector<PairLaw> pair_params(const Params& params) {
  std::vector<PairLaw> table;
  for (const dvec2 pair : params.pairs) {
    const double sixth = std::pow(pair.y / params.cutoff, 6);
    table.push_back({static_cast<float>(pair.y * pair.y), static_cast<float>(24 * pair.x),
                     static_cast<float>(params.is_shifted ? 4 * pair.x * sixth * (sixth - 1) : 0)});
  }
  return table;
}

ivec3 bin_counts_for(const Params& params, size_t atoms) {
  constexpr double along_x = 4;
  for (double side = params.cutoff + params.skin;; side *= 1.1) {
    const dvec3 counts = glm::max(glm::floor(params.box * dvec3(along_x, 1, 1) / side), 1.0);
    if (counts.x * counts.y * counts.z <= 2 * static_cast<double>(atoms)) return counts;
  }
}

BondTable::BondTable(size_t atoms, std::span<const TypedBond> bonds)
    : starts(atoms + 1), ends(2 * bonds.size()) {
  for (const TypedBond& bond : bonds) {
    ++starts[bond.first];
    ++starts[bond.second];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const TypedBond& bond : bonds) {
    ends[--starts[bond.first]] = {bond.second, bond.type};
    ends[--starts[bond.second]] = {bond.first, bond.type};
  }
}

std::vector<std::vector<uint32_t>> find_molecules(std::span<AtomState> atoms,
                                                  std::span<const TypedBond> bonds,
                                                  bool makes_whole) {
  const BondTable table(atoms.size(), bonds);
  std::vector<std::vector<uint32_t>> molecules;
  std::vector<bool> is_met(atoms.size());
  for (uint32_t root = 0; root < atoms.size(); ++root) {
    if (is_met[root] || table.starts[root] == table.starts[root + 1]) continue;
    std::vector<uint32_t>& members = molecules.emplace_back(1, root);
    is_met[root] = true;
    for (size_t next = 0; next < members.size(); ++next) {
      const uint32_t atom = members[next];
      for (uint32_t k = table.starts[atom]; k < table.starts[atom + 1]; ++k) {
        const uint32_t other = table.ends[k].rank;
        if (is_met[other]) continue;
        is_met[other] = true;
        if (makes_whole)
          atoms[other].image -= ivec3(glm::round(atoms[other].in_boxes() - atoms[atom].in_boxes()));
        members.push_back(other);
      }
    }
  }
  return molecules;
}

}  // namespace corpuscle::md
