// The lines before the rows of each frame in a LAMMPS dump.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "data/cell.hpp"
#include "io/stream/line_reader.hpp"

namespace corpuscle::io {

struct DumpHeading {
  int64_t step = 0;
  std::optional<double> time;
  std::string units;  ///< the unit style, which only a file's first frame may state
  size_t atoms = 0;
  Cell box;
  std::vector<std::string> columns;

  /// The index of a column, or the number of columns if none has this name.
  size_t place_of(std::string_view name) const {
    return std::ranges::find(columns, name) - columns.begin();
  }
  bool has(std::string_view name) const { return place_of(name) < columns.size(); }
};

/// Reads the next frame's heading, or gives nothing at the end of the file.
std::optional<DumpHeading> read_dump_heading(LineReader& lines, bool is_first);

/// Reads the rows that follow a heading.
class DumpRows {
 public:
  DumpRows(LineReader& lines, const DumpHeading& heading);

  /// The words of the next row. Throws CutShort if there is none.
  std::span<const std::string_view> next();
  /// The position in the latest row, in the file's unit of length.
  dvec3 position() const { return position(wrapped_ ? *wrapped_ : *unwrapped_); }
  /// Whether positions are those of the atoms' own images, so that image flags do not apply.
  bool is_unwrapped() const { return !wrapped_; }
  /// Whether the dump has no image flags, but both wrapped and unwrapped positions to tell them by.
  bool implies_images() const;
  /// The image flags of the latest row, in such a dump.
  dvec3 implied_image() const;

 private:
  struct PositionColumns {
    std::array<size_t, 3> axes;
    bool is_scaled;
  };

  /// The columns of the first of these forms that the dump has. A form is what follows the x.
  std::optional<PositionColumns> find_positions(
      std::initializer_list<std::string_view> forms) const;
  dvec3 position(const PositionColumns& columns) const;

  LineReader& lines_;
  const DumpHeading& heading_;
  std::optional<PositionColumns> wrapped_;
  std::optional<PositionColumns> unwrapped_;
  std::vector<std::string_view> words_;
};

}  // namespace corpuscle::io
