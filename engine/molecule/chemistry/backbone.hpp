#pragma once

#include <span>
#include <vector>

#include "data/topology.hpp"

namespace corpuscle::molecule {

/// The atoms that give the course of an amino acid or a nucleotide.
struct Monomer {
  static constexpr uint32_t absent = UINT32_MAX;

  uint32_t trace = absent;  ///< CA or a backbone bead, or else C4' or P
  uint32_t n = absent;
  uint32_t c = absent;
  uint32_t o = absent;
  uint32_t base = absent;  ///< the nitrogen in the middle of its pairing edge
  bool is_nucleic = false;
  bool is_proline = false;
  bool starts_chain = false;

  CORPUSCLE_HD bool has_peptide() const { return n != absent && c != absent && o != absent; }
  /// The farthest that its trace atom lies from that of the monomer before, if the two are linked.
  CORPUSCLE_HD float longest_gap() const {
    return starts_chain ? 0 : is_nucleic ? 8.5F : has_peptide() ? 4.5F : 5.5F;
  }
};

/// The amino acids and nucleotides in order, with the first of any alternate locations. Residues
/// that have a protein's backbone count, whatever their names.
std::vector<Monomer> find_monomers(const Topology& topology);
/// Gives each atom the value of its residue's monomer, or `otherwise`.
template <class T>
std::vector<T> by_atom(const Topology& topology, const std::vector<Monomer>& monomers,
                       std::span<const T> values, T otherwise) {
  std::vector<T> by_residue(topology.residue_count(), otherwise);
  for (size_t i = 0; i < monomers.size(); ++i)
    by_residue[topology.residue[monomers[i].trace]] = values[i];
  return mapped(topology.residue, [&](uint32_t residue) { return by_residue[residue]; });
}

}  // namespace corpuscle::molecule
