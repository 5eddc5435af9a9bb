// The ATOM, HETATM and CONECT records of PDB and PQR.
#pragma once

#include <array>

#include "io/line_reader.hpp"
#include "molecule/atom_table.hpp"

namespace corpuscle {

constexpr size_t pdb_coordinates_end = 54;

/// Its texts lie within its line.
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
};

/// `lines` has just given `line`, and names it in errors.
AtomLine read_pdb_atom(const LineReader& lines, std::string_view line);
AtomLine read_pqr_atom(const LineReader& lines, std::string_view line);

/// Gathers the names of a model's atoms.
class AtomRecords {
 public:
  void add(const AtomLine& atom);
  void add_bonds(std::string_view line);
  std::shared_ptr<const Topology> finish(const Frame& frame);

 private:
  int32_t number_residue(const AtomLine& atom);

  AtomTable table_;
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
  bool runs_on_ = false;
};

}  // namespace corpuscle
