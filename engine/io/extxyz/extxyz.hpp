// The parts of an extended XYZ frame: its count, its line of keys, and its rows.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/cell.hpp"
#include "data/states/body_units.hpp"
#include "data/topology.hpp"
#include "io/stream/line_reader.hpp"

namespace corpuscle::io {

/// What the second line of an extended XYZ frame says.
struct ExtxyzHeader {
  struct Property {
    std::string name;
    char type;  ///< R, I, L or S
    size_t width;
  };

  std::vector<Property> properties{{"species", 'S', 1}, {"pos", 'R', 3}};
  /// False for plain XYZ, whose rows may go on after the position.
  bool declared = false;
  /// Whether LAMMPS wrote it, which puts the numbers of types in place of elements.
  bool is_from_lammps = false;
  /// The keys that hold for every frame, and that a copy of the file must keep.
  Metadata metadata;
  std::optional<Cell> cell;
  /// As `cell`, but also set for a lattice of 1 1 1, which for atoms means that there is no cell.
  std::optional<Cell> box;
  std::optional<double> time;
  int64_t step = 0;
  /// The key G, which marks gravitating bodies.
  std::optional<double> gravitational_constant;
  /// The keys Length_unit, Mass_unit and Speed_unit.
  std::optional<BodyUnits> body_units;
  /// The keys Lattice and Origin as they are written, even if they enclose nothing and so make no
  /// cell.
  glm::dmat3 lattice{0};
  dvec3 origin{0};
  /// The key Bonds, which counts those that the format cannot hold.
  int64_t bonds = 0;
  /// The keys LJ_cutoff, and LJ_pairs, which lists epsilon and sigma for each pair of types.
  double cutoff = 0;
  std::vector<double> pairs;

  /// Where in a row the first property of this width starts that has one of these names.
  std::optional<size_t> place_of(std::string_view names, size_t width) const;
};

/// The keys Lattice, Origin and pbc, with every digit.
std::string extxyz_cell_keys(const Cell& cell);

/// The first line of a frame, or nothing at the end of the file.
std::optional<size_t> read_extxyz_count(LineReader& lines, bool is_first);
/// The line of keys, which may be blank, and may follow blank lines.
ExtxyzHeader read_extxyz_header(LineReader& lines);

/// Reads the rows that follow a header. Places in a row are those of ExtxyzHeader::place_of().
class ExtxyzRows {
 public:
  ExtxyzRows(LineReader& lines, const ExtxyzHeader& header);

  /// Throws CutShort if there is none, and refuses one that does not suit the header.
  std::span<const std::string_view> next();

  std::string_view word(size_t place) const { return words_[place]; }
  double number(size_t place, std::string_view what) const {
    return lines_.number(words_[place], what);
  }
  int64_t integer(size_t place, std::string_view what) const {
    return lines_.integer(words_[place], what);
  }
  dvec3 three(size_t first, std::string_view what) const {
    return {number(first, what), number(first + 1, what), number(first + 2, what)};
  }

 private:
  LineReader& lines_;
  size_t width_ = 0;
  bool allows_more_;
  std::vector<std::string_view> words_;
};

/// Where the last frame starts. Warns if there are several, and throws if the last is cut short.
std::optional<Place> find_last_extxyz_frame(const InputFile& file, const Warn& warn);

}  // namespace corpuscle::io
