// The ATOM, HETATM and CONECT records of PDB and PQR.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/stream/line_reader.hpp"
#include "molecule/chemistry/atom_table.hpp"

namespace corpuscle::io {

constexpr size_t pdb_coordinates_end = 54;

/// The remarks by which a file that we wrote says what its records alone cannot.
namespace pdb_remark {
constexpr std::string_view all_bonds = "REMARK 999 CONECT RECORDS LIST ALL BONDS";
constexpr std::string_view long_chains = "REMARK 999 CHAINS ARE IN COLUMNS 21 AND 22";
constexpr std::string_view wrapped_numbers = "REMARK 999 RESIDUE NUMBERS WRAP AFTER 9999";
}  // namespace pdb_remark

/// The number that a wrapped one stands for, after the residue numbered `previous`.
constexpr int64_t unwrapped_resid(int64_t number, int64_t previous) {
  return previous > number + 5000 ? number + (previous - number + 4999) / 10000 * 10000 : number;
}

/// The fields of an ATOM or HETATM record. Its texts point into the line.
struct AtomLine {
  std::string_view serial;
  std::string_view name;
  std::string_view altloc;
  std::string_view resname;
  std::string_view chain;
  std::string_view resid;
  std::string_view insertion;
  std::string_view segname;
  std::string_view element;
  vec3 position{0};
  std::array<float, 2> values{};  ///< occupancy and beta, or in PQR charge and radius
  /// Columns 13 to 22 with their spaces, from the atom's name to the chain, if the line has
  /// columns.
  std::string_view aligned_names;
};

/// `lines` has just given `line`, and names it in errors.
AtomLine read_pdb_atom(const LineReader& lines, std::string_view line);
AtomLine read_pqr_atom(const LineReader& lines, std::string_view line);

/// Gathers the names of a model's atoms.
class AtomRecords {
 public:
  void add(const AtomLine& atom);
  void add_bonds(std::string_view line);
  /// For a TER record.
  void end_chain() { table_.residue_starts.push_back(table_.count); }
  void add_remark(std::string_view line);
  void set_space_group(std::string_view symbol);
  std::shared_ptr<const Topology> finish(const Frame& frame);

 private:
  int32_t number_residue(const AtomLine& atom);
  void find_long_chains();
  void take_elements_from_alignment();

  molecule::AtomTable table_;
  TextColumn& name_ = table_.texts["name"];
  TextColumn& altloc_ = table_.texts["altloc"];
  TextColumn& resname_ = table_.texts["resname"];
  TextColumn& chain_ = table_.texts["chain"];
  TextColumn& insertion_ = table_.texts["insertion"];
  TextColumn& segname_ = table_.texts["segname"];
  TextColumn& element_ = table_.texts["element"];
  std::vector<int64_t> serials_;
  std::vector<std::pair<int64_t, int64_t>> listed_;
  std::string last_number_;
  size_t residue_start_ = 0;
  bool counts_on_ = false;  ///< Whether residue numbers have overflowed, and are counted on.
  /// Columns 13 to 16, and 18 to 22, as they stand.
  TextColumn aligned_names_;
  TextColumn aligned_residues_;
  bool lists_all_bonds_ = false;
  bool has_long_chains_ = false;
  bool has_wrapped_numbers_ = false;
};

// Hybrid-36, in which a field of PDB goes on from its last decimal number with A000 to ZZZZ, and
// then with a000 to zzzz (Grosse-Kunstleve, for the cctbx).

/// The number of a word that fills a field of 4 or 5 columns, and starts with a letter.
std::optional<int64_t> decode_hybrid36(std::string_view word);
/// A number's field, in decimal where that fits. It is empty if even hybrid-36 cannot hold it.
std::optional<std::string> encode_hybrid36(int64_t number, int width);

}  // namespace corpuscle::io
