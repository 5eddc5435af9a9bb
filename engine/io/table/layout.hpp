#pragma once

#include "io/table/headings.hpp"
#include "io/table/record.hpp"

namespace corpuscle::io::table {

/// How a table lies in its file, as its first few hundred lines show.
struct Layout {
  char separator = ' ';
  bool drops_empty_cells = false;
  /// One for each column. They are blank if no line names the columns.
  Headings headings;
  bool is_named = false;
  std::string heading_line;
  /// Where the rows start, or the end of the file if it has none.
  Place start;

  bool read(LineReader& lines, Record& record) const;
};

/// Throws if a line has the look of headings, but names no x and y.
Layout find_layout(const InputFile& file, const Warn& warn);

size_t count_numbers(const Cells& cells);

}  // namespace corpuscle::io::table
