#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "io/table/record.hpp"

namespace corpuscle::io::table {

// What the headings of a table mean, as people and the usual programs write them.

struct Heading {
  std::string title;  ///< as it is written
  std::string name;   ///< without its unit
  std::string unit;
  /// The letters and digits of the name in lower case, and those of the title up to any bracket.
  std::string key;
  std::string long_key;

  /// A unit stands in brackets or after a slash, or else ends the title, as in x_pc or Centroid X
  /// µm.
  explicit Heading(std::string_view written = "");
};

using Headings = std::vector<Heading>;
using Axes = std::array<std::optional<size_t>, 3>;

/// Two headings claim one meaning. The text names them, but not their file.
class AmbiguousHeadings : public Error {
 public:
  using Error::Error;
};

/// The column with the first of these keys, which stand between spaces, that any column has.
/// This and the two below throw AmbiguousHeadings.
std::optional<size_t> find_column(const Headings& headings, std::string_view keys);
/// The columns of x, y and z. It has none, or at least the first two.
Axes find_positions(const Headings& headings);
Axes find_velocities(const Headings& headings);

/// Whether a cell below a heading gives its unit.
bool is_unit(std::string_view cell);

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
