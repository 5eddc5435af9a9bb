#pragma once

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
  /// With the empty cells at its end.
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

}  // namespace corpuscle::io::table
