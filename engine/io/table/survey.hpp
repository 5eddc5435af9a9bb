#pragma once

#include <map>

#include "io/table/layout.hpp"
#include "io/table/numbers.hpp"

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

/// Whether a record among the rows is none: a comment, a rule, the headings again, or a subtotal.
bool is_passed_over(const Layout& layout, const Record& record);
/// Warns of the summaries and footers that it leaves out.
Survey survey_rows(const InputFile& file, const Layout& layout, const Warn& warn);

}  // namespace corpuscle::io::table
