#pragma once

#include <span>
#include <vector>

#include "data/frame.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::io {

/// Writes frames as the models of a PDB file. The first frame's bonds follow the last model.
class PdbWriter {
 public:
  PdbWriter(OutputFile& file, bool has_models) : file_(file), has_models_(has_models) {}

  /// Whether these atoms' chains have two letters, and their residues' names leave room for that.
  static bool keeps_long_chains(const Topology& topology, std::span<const uint32_t> atoms);

  /// Its cell must lie as its lengths and angles imply.
  void add(const Frame& frame, std::span<const uint32_t> atoms);
  void finish();

 private:
  void choose_bonds(const Frame& frame, std::span<const uint32_t> atoms);
  void write_cell(const Frame& frame);
  void write_atoms(const Frame& frame, std::span<const uint32_t> atoms, bool wraps_numbers,
                   bool has_long_chains);

  OutputFile& file_;
  bool has_models_;
  size_t models_ = 0;
  std::vector<uint32_t> first_atoms_;
  std::vector<Bond> bonds_;  ///< by places among the first model's atoms, in both directions
};

}  // namespace corpuscle::io
