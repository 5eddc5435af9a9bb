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

  bool has_peptide() const { return n != absent && c != absent && o != absent; }
};

/// In order, with the first of any alternate locations. Residues that have a protein's backbone
/// count, whatever their names.
std::vector<Monomer> find_monomers(const Topology& topology);
/// Whether the second continues the first, without a gap and on the same side of any periodic cell.
bool are_linked(const Monomer& first, const Monomer& second, std::span<const vec3> positions);

}  // namespace corpuscle::molecule
