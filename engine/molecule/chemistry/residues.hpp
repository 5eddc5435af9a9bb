// What residue names mean, in the wwPDB and in the common force fields.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/frame.hpp"
#include "data/topology.hpp"

namespace corpuscle::molecule {

enum class ResidueKind { other, protein, nucleic, water, ion, lipid };

ResidueKind residue_kind(std::string_view name);
/// The kind of each label in a column of residue names.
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

// What particles are called, for people to read.

/// Such as "A" or "PROA". It is empty where the file has neither chains nor segments.
std::string chain_label(const Topology& topology, size_t particle);
/// Such as "ALA 12". It is empty where the file has no residues.
std::string residue_label(const Topology& topology, size_t particle);
/// The ways in which format_residue() names an amino acid, each as its own example.
constexpr std::string_view residue_formats[] = {"Asp113", "D113", "ASP 113", "A:Asp113"};
/// Any other residue is named as by residue_label(), with its chain if the format has that.
std::string format_residue(const Topology& topology, size_t particle, std::string_view format);
/// Such as "A ALA 12 CA", or else its type and index.
std::string particle_label(const Frame& frame, size_t particle);
/// A residue's one-letter code, such as 'W'. It is 'X' for an amino acid or a nucleotide that has
/// none.
char residue_letter(std::string_view name);
/// The selection of the residues that these particles are in.
std::string residues_as_selection(const Topology& topology, std::span<const uint32_t> particles);

}  // namespace corpuscle::molecule
