// The one reader of tables, as people type them and as spreadsheets and image analysis save them.
#pragma once

#include <functional>
#include <map>

#include "io/table/layout.hpp"
#include "io/table/record.hpp"

namespace corpuscle::io::table {

struct ColumnSummary {
  uint64_t filled = 0;
  uint64_t numbers = 0;
  uint64_t with_commas = 0;
  bool has_text = false;
  bool has_negative = false;
  bool has_fraction = false;
  Notation notation;
  /// How often each value comes, for a column that may tell frames apart, in order of first use.
  struct Tally {
    size_t order;
    uint64_t rows;
  };
  std::map<std::string, Tally, std::less<>> tallies;
  bool is_tallied = false;
  /// Whether a later row has the first row's value.
  bool repeats_first = false;
};

/// What one pass over all rows finds, in memory that does not grow with them.
struct Survey {
  std::vector<ColumnSummary> columns;
  uint64_t rows = 0;  ///< without any summary or footer after them
  Notation notation;
};

/// Headings of columns that always tell frames apart, and of those that may.
constexpr std::string_view frame_keys =
    "frame frames framenumber frameindex frameid timepoint imagenumber image slice snapshot";
constexpr std::string_view time_keys = "time t positiont";

/// Whether a record among the rows holds no data: a comment, a rule, the headings again, or a
/// subtotal.
bool is_passed_over(const Layout& layout, const Record& record);
/// Warns of the summaries and footers that it leaves out.
Survey survey_rows(const InputFile& file, const Layout& layout, const Warn& warn);

class Table;

/// A row of a table. It is valid only during the call that it is given to.
struct Row {
  const Table& table;
  const LineReader& lines;
  const Cells& cells;
  size_t frame;  ///< counted from 0

  std::string_view text(size_t column) const;
  /// Throws, naming the line and the column, if the cell is no number or could be two.
  double number(size_t column) const;
  /// 0 for a column that the table lacks.
  double number_or_zero(std::optional<size_t> column) const { return column ? number(*column) : 0; }
  /// A cell as an integer, with all its digits.
  int64_t integer(size_t column) const;
};

/// Making one reads the whole file once, and holds none of its rows.
class Table {
 public:
  Table(const InputFile& file, Warn warn);

  const std::string& name() const { return file_.name(); }
  bool is_named() const { return layout_.is_named; }
  size_t width() const { return layout_.headings.size(); }
  const Heading& heading(size_t column) const { return layout_.headings[column]; }
  const ColumnSummary& summary(size_t column) const { return survey_.columns[column]; }
  /// The number of rows in each frame. It is empty if there are no rows.
  const std::vector<uint64_t>& frame_sizes() const { return frame_sizes_; }

  /// Each of these marks what it finds as used. Keys are as find_column() takes them.
  std::optional<size_t> take(std::string_view keys);
  /// By a name such as smoothing_length, in any letter case. It does not find SmoothingLength.
  std::optional<size_t> take_spelled(std::string_view name);
  Axes take_positions();
  Axes take_velocities();
  /// A column of whole numbers in every row.
  std::optional<size_t> take_integers(std::string_view keys);
  /// Ids that last from frame to frame, if any do. Those not headed "id" may prove to repeat.
  std::optional<size_t> take_ids();
  /// A time that all rows of a frame share.
  std::optional<size_t> take_time();
  /// The columns that have a heading and were not taken.
  std::vector<size_t> unused() const;
  /// Warns of the unused columns, and that only the last of several frames is taken.
  void warn_of_rest() const;

  void for_each_row(const std::function<void(const Row&)>& visit) const;

 private:
  friend struct Row;

  template <class Find>
  auto found(Find find) const;
  bool is_empty(size_t column) const { return summary(column).filled == 0; }
  Axes take_axes(Axes axes, size_t needed);
  void find_frames();
  bool marks_frames(size_t column) const;

  const InputFile& file_;
  Warn warn_;
  Layout layout_;
  Survey survey_;
  std::vector<bool> is_used_;
  std::optional<size_t> frame_column_;
  std::map<std::string, size_t, std::less<>> frame_of_;
  std::vector<uint64_t> frame_sizes_;
};

}  // namespace corpuscle::io::table
