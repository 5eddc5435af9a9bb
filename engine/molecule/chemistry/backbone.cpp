#include "molecule/chemistry/backbone.hpp"

#include <algorithm>

#include "molecule/chemistry/residues.hpp"

namespace corpuscle::molecule {
namespace {

Monomer monomer_of(const Topology& topology, std::span<const uint32_t> atoms) {
  const TextColumn& names = topology.labels("name");
  const auto find = [&](std::initializer_list<std::string_view> wanted) {
    for (const std::string_view name : wanted) {
      for (const uint32_t i : atoms) {
        if (names[i] == name) return i;
      }
    }
    return Monomer::absent;
  };
  const std::string& residue = topology.labels("resname")[atoms[0]];
  const ResidueKind kind = residue_kind(residue);
  if (kind == ResidueKind::nucleic) {
    return {.trace = find({"C4'", "C4*", "P", "BB1"}),
            .base = find({"N9"}) != Monomer::absent ? find({"N1"}) : find({"N3"}),
            .is_nucleic = true};
  }
  const Monomer found{.trace = find({"CA", "BB"}),
                      .n = find({"N"}),
                      .c = find({"C"}),
                      .o = find({"O", "OT1", "O1", "OC1"}),
                      .is_proline = standard_amino_acid(residue) == "PRO"};
  return kind == ResidueKind::protein || found.has_peptide() ? found : Monomer{};
}

}  // namespace

std::vector<Monomer> find_monomers(const Topology& topology) {
  const TextColumn& residues = topology.labels("resname");
  const std::vector<ResidueKind> kinds = residue_kinds(residues.labels());
  const auto chain_of = [&, &chains = topology.labels("chain").codes(),
                         &segments = topology.labels("segname").codes()](const Monomer& monomer) {
    return std::tuple(chains[monomer.trace], segments[monomer.trace], monomer.is_nucleic);
  };
  std::vector<Monomer> monomers;
  std::vector<uint32_t> atoms = indices_below(topology.count);
  const auto residue_of = [&](uint32_t atom) { return topology.residue[atom]; };
  if (!std::ranges::is_sorted(topology.residue)) std::ranges::stable_sort(atoms, {}, residue_of);
  for (auto begin = atoms.begin(), end = begin; begin != atoms.end(); begin = end) {
    while (end != atoms.end() && residue_of(*end) == residue_of(*begin)) ++end;
    const ResidueKind kind = kinds[residues.codes()[*begin]];
    if (!is_polymer(kind) && kind != ResidueKind::other) continue;
    Monomer monomer = monomer_of(topology, {begin, end});
    if (monomer.trace == Monomer::absent) continue;
    monomer.starts_chain = monomers.empty() || chain_of(monomers.back()) != chain_of(monomer);
    monomers.push_back(monomer);
  }
  return monomers;
}

}  // namespace corpuscle::molecule
