// What residue names mean, in the wwPDB and in the common force fields.
#pragma once

#include <string_view>

namespace corpuscle {

enum class ResidueKind { other, protein, nucleic, water, ion, lipid };

ResidueKind residue_kind(std::string_view name);

/// The wwPDB's name for an amino acid under any of its names (HIS for HSD, HIE or NHID), or
/// nothing.
std::string_view standard_amino_acid(std::string_view name);

bool is_backbone_atom(ResidueKind kind, std::string_view atom_name);

}  // namespace corpuscle
