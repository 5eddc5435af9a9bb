#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/stream/line_reader.hpp"

namespace corpuscle::io::table {

using Cells = std::vector<std::string_view>;

/// A row of a table, split into cells that are trimmed and have lost their quotes. The separator
/// ' ' stands for any run of white space. Empty cells at the end are left out.
class Record {
 public:
  Record() = default;
  Record(std::string_view text, char separator) { assign(text, separator); }
  Record(const Record&) = delete;  // its cells point into it
  Record& operator=(const Record&) = delete;

  /// A comment's cells are those after its #, % or //. Gives false if the text ends within quotes.
  bool assign(std::string_view text, char separator);
  /// Takes the next record that is not blank, which goes on over line ends within quotes.
  bool read(LineReader& lines, char separator);
  /// For rows that are lined up with several tabs.
  void drop_empty_cells() { std::erase(cells_, ""); }

  const std::string& text() const { return text_; }
  const Cells& cells() const { return cells_; }
  bool is_comment() const { return is_comment_; }
  /// The number of cells, including the empty ones at the row's end.
  size_t written_width() const { return written_width_; }

 private:
  bool take_cell(std::string_view& rest, char separator);
  void add_word(std::string_view word);

  std::string text_;
  std::string unquoted_;
  Cells cells_;
  bool is_comment_ = false;
  size_t written_width_ = 0;
};

// Numbers as spreadsheets write them, with a decimal point or comma and marks between thousands.

/// A cell's value with a decimal point and with a decimal comma, where each is possible.
struct Readings {
  std::optional<double> with_point;  ///< as in 1,234.5
  std::optional<double> with_comma;  ///< as in 1.234,5

  explicit Readings(std::string_view cell);

  bool is_number() const { return with_point || with_comma; }
  bool is_ambiguous() const { return with_point && with_comma && *with_point != *with_comma; }
  /// The reading with a point, if there are two.
  double value() const { return with_point ? *with_point : with_comma.value(); }
};

/// What the cells of a table show about its convention.
struct Notation {
  bool has_decimal_points = false;
  bool has_decimal_commas = false;
  bool has_points_between_thousands = false;

  void learn(std::string_view cell, const Readings& readings);
  void add(const Notation& other);
  /// The value of an ambiguous cell, unless the table does not settle it.
  std::optional<double> settle(std::string_view cell, const Readings& readings) const;
};

/// Whether a cell is empty, or holds a program's word for no value, such as NA or #DIV/0!.
bool is_missing(std::string_view cell);

}  // namespace corpuscle::io::table
