// What residue names mean, in the wwPDB and in the common force fields.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/topology.hpp"

namespace corpuscle::molecule {

enum class ResidueKind { other, protein, nucleic, water, ion, lipid };

ResidueKind residue_kind(std::string_view name);
/// For each label of a column of residues' names.
std::vector<ResidueKind> residue_kinds(std::span<const std::string> names);

/// Each atom's kind of residue. A residue of unknown name that has N, CA and C is an amino acid.
std::vector<ResidueKind> kinds_of_atoms(const Topology& topology);

constexpr bool is_polymer(ResidueKind kind) {
  return kind == ResidueKind::protein || kind == ResidueKind::nucleic;
}

/// The wwPDB's name for an amino acid under any of its names (HIS for HSD, HIE or NHID), or
/// nothing.
std::string_view standard_amino_acid(std::string_view name);

/// Whether it names a form of an acidic or a basic amino acid that lacks its usual charge.
bool is_uncharged_form(std::string_view name);

bool is_backbone_atom(ResidueKind kind, std::string_view atom_name);

}  // namespace corpuscle::molecule
