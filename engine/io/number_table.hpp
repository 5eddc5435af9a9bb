// Rows of numbers under names, as programs print them and spreadsheets save them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/part.hpp"
#include "io/input_file.hpp"

namespace corpuscle {

struct NumberTable {
  /// For each known column, its place in a row. Empty if no line names the columns.
  std::vector<std::optional<size_t>> places;
  std::vector<std::string> names;
  size_t width = 0;
  std::vector<double> values;
  std::vector<int64_t> ids;  ///< with all their digits
  /// These two are of all rows, kept or not.
  uint64_t rows = 0;
  std::vector<bool> has_negative;

  /// 0 for a known column that is absent.
  double at(size_t row, size_t column) const {
    return places[column] ? values[row * width + *places[column]] : 0;
  }
};

/// Each known column is a list of its names, in lower case and with only letters and digits. The
/// first two are x and y. Lines of under `fewest` numbers before the rows are taken for a title.
NumberTable read_number_table(const InputFile& file, std::span<const std::string_view> column_names,
                              size_t fewest, const Warn& warn, Stretch kept_rows = {});

}  // namespace corpuscle
