#include <algorithm>
#include <cmath>
#include <set>

#include "base/strings.hpp"
#include "io/table/table.hpp"

namespace corpuscle::io::table {
namespace {

constexpr std::string_view totals = "total totals subtotal grandtotal totalmass";
/// A sure word marks a summary row by itself. The other words could be names, and count only beside
/// a second summary row.
constexpr std::string_view sure_summaries = "total totals subtotal grandtotal sum mean average avg";
constexpr std::string_view other_summaries =
    "sd std stdev stddev se sem median min max minimum maximum count 25% 50% 75%";

/// A cell as a label, in lower case and without what may follow one: "Mean:" and "Total (4 rows)".
std::string label_of(std::string_view cell) {
  if (cell.size() > 40 || cell.empty() || (!is_letter(cell[0]) && !cell.ends_with('%'))) return "";
  std::string label = lower_case(trim(cell.substr(0, cell.find_first_of(":("))));
  std::erase_if(label, [](char c) { return c == ' ' || c == '-' || c == '.'; });
  return label;
}

/// The word, such as "mean", by which a cell may mark its row as a summary.
std::string summary_word(const Cells& cells) {
  for (const std::string_view cell : cells) {
    std::string word = label_of(cell);
    if (!word.empty() && (is_one_of(word, sure_summaries) || is_one_of(word, other_summaries)))
      return word;
  }
  return "";
}

bool is_total(const Record& record) {
  return !record.is_comment() && !record.cells().empty() &&
         is_one_of(label_of(record.cells()[0]), totals);
}

class Surveyor {
 public:
  Surveyor(const InputFile& file, const Layout& layout, const Warn& warn)
      : file_(file), layout_(layout), warn_(warn) {
    for (const Heading& heading : layout.headings) {
      survey_.columns.emplace_back().is_tallied = is_one_of(heading.key, frame_keys) ||
                                                  is_one_of(heading.key, time_keys) ||
                                                  heading.key == "step";
    }
  }

  Survey run() && {
    LineReader lines(file_, layout_.start);
    Record record;
    while (layout_.read(lines, record)) {
      const uint64_t line = lines.place().line;
      if (is_total(record)) left_out_.push_back(excerpt(record.cells()[0]));
      if (is_passed_over(layout_, record)) continue;
      constexpr uint64_t last_bytes = 4096;
      const std::string word = lines.bytes_left() < last_bytes && sums_rows_above(record.cells())
                                   ? "total"
                                   : summary_word(record.cells());
      const bool is_text = std::ranges::none_of(
          record.cells(), [](std::string_view cell) { return Readings(cell).is_number(); });
      // A word that comes twice is a name, or a kind of particle.
      if (is_text || (!word.empty() && words_seen_.insert(word).second)) {
        held_.push_back({record.text(), line, is_text ? "" : word});
        if (held_.size() > most_held) release(held_.size());
        continue;
      }
      release(held_.size());
      add(record, line);
    }
    finish();
    return std::move(survey_);
  }

 private:
  static constexpr size_t most_held = 100;
  static constexpr size_t most_tallies = 1'000'000;

  struct Sum {
    static constexpr size_t varied = 3;
    double value = 0;
    std::set<double> terms;  ///< different ones but 0, until there are enough to be varied

    void add(double term) {
      value += term;
      if (term != 0 && terms.size() < varied) terms.insert(term);
    }
  };

  /// A row that is a summary or a footer if no ordinary row follows. A footer has no word.
  struct Held {
    std::string text;
    uint64_t line;
    std::string word;
  };

  /// A row of totals may have no label. Two columns of varied numbers that it sums are no chance.
  bool sums_rows_above(const Cells& cells) const {
    size_t matches = 0;
    size_t misses = 0;
    for (size_t i = 0; i < std::min(cells.size(), sums_.size()); ++i) {
      const Readings readings(cells[i]);
      if (!readings.is_number()) continue;
      const Sum& sum = sums_[i];
      const bool is_equal = std::abs(readings.value() - sum.value) <= 1e-3 * std::abs(sum.value);
      matches += is_equal && sum.value != 0 && sum.terms.size() == Sum::varied ? 1 : 0;
      misses += is_equal ? 0 : 1;
    }
    return matches >= 2 && misses <= 1;
  }

  /// Takes the first `count` of the held rows as ordinary ones.
  void release(size_t count) {
    for (size_t i = 0; i < count; ++i) {
      if (held_[i].word.empty())
        fail(
            "{}, line {}: {} stands among the rows, but has no numbers. Remove it, or start it "
            "with #.",
            file_.name(), held_[i].line, excerpt(held_[i].text));
      Record record(held_[i].text, layout_.separator);
      if (layout_.drops_empty_cells) record.drop_empty_cells();
      add(record, held_[i].line);
    }
    held_.erase(held_.begin(), held_.begin() + static_cast<ptrdiff_t>(count));
  }

  void finish() {
    const bool has_summary = !left_out_.empty() || (held_.size() > 1 && !held_[1].word.empty()) ||
                             std::ranges::any_of(held_, [](const Held& row) {
                               return is_one_of(row.word, sure_summaries);
                             });
    if (!has_summary) release(std::ranges::find(held_, "", &Held::word) - held_.begin());

    // A row may end early only where it cannot have lost a number.
    for (size_t i = shortest_.first; i < survey_.columns.size(); ++i) {
      if (survey_.columns[i].numbers > 0 && !survey_.columns[i].has_text)
        refuse_width(shortest_.first, shortest_.second);
    }
    for (const Held& row : held_)
      left_out_.push_back(excerpt(row.word.empty() ? row.text : row.word));
    if (!left_out_.empty()) {
      const size_t count = left_out_.size();
      left_out_.resize(std::min<size_t>(count, 8));
      warn_(text("{}: {} of totals, summaries or notes {} left out: {}.", file_.name(),
                 counted(count, "row"), count == 1 ? "is" : "are", join(left_out_, ", ")));
    }
    for (const ColumnSummary& column : survey_.columns) {
      if (!column.has_text) survey_.notation.add(column.notation);
    }
  }

  [[noreturn]] void refuse_width(size_t count, uint64_t line) const {
    fail("{}, line {}: it has {} values, where the table has {} columns.", file_.name(), line,
         count, survey_.columns.size());
  }

  /// A row may run on only within a last note.
  void check_width(const Record& record, uint64_t line) {
    const Cells& cells = record.cells();
    const size_t width = survey_.columns.size();
    shortest_ = std::min(shortest_, {record.written_width(), line});
    if (cells.size() > width &&
        (!layout_.is_named || survey_.columns.back().numbers > 0 || is_missing(cells[width - 1]) ||
         Readings(cells[width - 1]).is_number()))
      refuse_width(cells.size(), line);
  }

  void add(const Record& record, uint64_t line) {
    check_width(record, line);
    const Cells& cells = record.cells();
    if (survey_.rows++ == 0) first_row_.assign(cells.begin(), cells.end());
    for (size_t i = 0; i < std::min(cells.size(), survey_.columns.size()); ++i) {
      ColumnSummary& column = survey_.columns[i];
      const std::string_view cell = cells[i];
      column.repeats_first = column.repeats_first ||
                             (survey_.rows > 1 && i < first_row_.size() && cell == first_row_[i]);
      if (column.is_tallied) tally(column, cell);
      column.filled += cell.empty() || cell == "NA" ? 0 : 1;
      const Readings readings(cell);
      if (!readings.is_number()) {
        column.has_text = column.has_text || !is_missing(cell);
        continue;
      }
      ++column.numbers;
      sums_[i].add(readings.value());
      column.with_commas += cell.find(',') == std::string_view::npos ? 0 : 1;
      column.has_negative = column.has_negative || readings.value() < 0;
      column.has_fraction = column.has_fraction || readings.value() != std::floor(readings.value());
      column.notation.learn(cell, readings);
    }
  }

  static void tally(ColumnSummary& column, std::string_view cell) {
    auto found = column.tallies.find(cell);
    if (found == column.tallies.end())
      found = column.tallies.emplace(cell, ColumnSummary::Tally{column.tallies.size(), 0}).first;
    ++found->second.rows;
    if (column.tallies.size() <= most_tallies) return;
    column.is_tallied = false;
    column.tallies.clear();
  }

  const InputFile& file_;
  const Layout& layout_;
  const Warn& warn_;
  Survey survey_;
  std::vector<Sum> sums_ = std::vector<Sum>(layout_.headings.size());
  /// The number of cells in the shortest row, and its line.
  std::pair<size_t, uint64_t> shortest_{SIZE_MAX, 0};
  std::vector<std::string> first_row_;
  std::vector<Held> held_;
  std::set<std::string> words_seen_;
  std::vector<std::string> left_out_;
};

}  // namespace

bool is_passed_over(const Layout& layout, const Record& record) {
  return record.is_comment() || record.cells().empty() || is_total(record) ||
         record.text() == layout.heading_line ||
         record.text().find_first_not_of("-=+|:`~_*,; \t") == std::string::npos;
}

Survey survey_rows(const InputFile& file, const Layout& layout, const Warn& warn) {
  return Surveyor(file, layout, warn).run();
}

}  // namespace corpuscle::io::table
