// What particles are called, for people to read.
#pragma once

#include <span>
#include <string>

#include "data/frame.hpp"

namespace corpuscle::molecule {

/// Such as "A" or "PROA". It is empty where the file has neither chains nor segments.
std::string chain_label(const Topology& topology, size_t particle);
/// Such as "ALA 12". It is empty where the file has no residues.
std::string residue_label(const Topology& topology, size_t particle);
/// Such as "A ALA 12 CA", or else its type and index.
std::string particle_label(const Frame& frame, size_t particle);
/// Such as 'W'. It is 'X' for an amino acid or a nucleotide that has none.
char residue_letter(std::string_view name);
/// The selection of the residues that these particles are in.
std::string residues_as_selection(const Topology& topology, std::span<const uint32_t> particles);

}  // namespace corpuscle::molecule
