#include "io/table/layout.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "base/strings.hpp"
#include "io/table/record.hpp"

namespace corpuscle::io::table {
namespace {

/// The earlier separator wins a tie. Commas come late, since they may be decimal commas.
constexpr std::string_view separators = "\t;|, ";
constexpr size_t sampled_lines = 200;
constexpr size_t sampled_bytes = 1 << 21;

struct Line {
  std::string text;
  Place place;  ///< from which it is the next to be read
  uint64_t number;
  bool is_comment;
};
using Sample = std::deque<Line>;

/// The first records of a file, or without a separator its first lines. Of a long run of comments
/// at the top, only the end is kept.
Sample sample_of(const InputFile& file, std::optional<char> separator) {
  LineReader lines(file);
  Sample sample;
  Record record;
  size_t rows = 0;
  for (size_t bytes = 0; rows < sampled_lines && (bytes < sampled_bytes || rows < 3);) {
    const Place place = lines.place();
    if (separator) {
      if (!record.read(lines, *separator)) break;
    } else {
      const auto line = lines.next_filled();
      if (!line) break;
      record.assign(*line, ',');
    }
    if (record.cells().empty() || (record.is_comment() && sample.size() > 2 * sampled_lines))
      continue;
    sample.push_back({record.text(), place, lines.place().line, record.is_comment()});
    rows += record.is_comment() ? 0 : 1;
    bytes += record.text().size();
    while (rows == 0 && sample.size() > 1 &&
           (sample.size() > sampled_lines || bytes > sampled_bytes)) {
      bytes -= sample.front().text.size();
      sample.pop_front();
    }
  }
  return sample;
}

Headings headings_of(const Cells& cells) {
  return Headings(cells.begin(), cells.end());
}

/// The columns of x and y, if the cells are headings that name them. Doubtful ones count too.
std::optional<Axes> positions_named_by(const Cells& cells) {
  if (cells.size() < 2 || 2 * count_numbers(cells) > cells.size()) return std::nullopt;
  // Every form of a position's name has one of these.
  if (std::ranges::none_of(cells, [](std::string_view cell) {
        return cell.find_first_of("xX1") != std::string_view::npos && !is_digit(cell[0]);
      }))
    return std::nullopt;
  try {
    const Axes axes = find_positions(headings_of(cells));
    return axes[0] ? std::optional(axes) : std::nullopt;
  } catch (const AmbiguousHeadings&) {
    return Axes();
  }
}

/// Whether a cell is like "5;2", which shows that the separator was not the right one.
bool holds_several_numbers(std::string_view cell) {
  size_t parts = 0;
  for (; !cell.empty(); ++parts) {
    const size_t end = std::min(cell.find_first_of("\t;| "), cell.size());
    if (!Readings(cell.substr(0, end)).is_number()) return false;
    cell = trim(cell.substr(std::min(end + 1, cell.size())));
  }
  return parts > 1;
}

/// The rows with numbers under x and y, those that split cleanly, and those with any two numbers.
std::array<size_t, 3> merit_of(const Sample& sample, char separator) {
  std::array<size_t, 3> merit{};
  std::optional<Axes> axes;
  size_t width = 0;
  for (const Line& line : sample) {
    const Record record(line.text, separator);
    const Cells& cells = record.cells();
    if (const auto named = merit[0] == 0 ? positions_named_by(cells) : std::nullopt) {
      axes = named;
      width = cells.size();
    } else if (!line.is_comment && count_numbers(cells) >= 2) {
      const auto has_number = [&](std::optional<size_t> place) {
        return !place || (*place < cells.size() && Readings(cells[*place]).is_number());
      };
      merit[0] += axes && record.written_width() >= width && cells.size() <= width + 1 &&
                          has_number((*axes)[0]) && has_number((*axes)[1])
                      ? 1
                      : 0;
      merit[1] += std::ranges::none_of(cells, holds_several_numbers) ? 1 : 0;
      ++merit[2];
    }
  }
  return merit;
}

class LayoutFinder {
 public:
  LayoutFinder(const InputFile& file, const Warn& warn) : file_(file), warn_(warn) {
    const Sample lines = sample_of(file, std::nullopt);
    std::array<size_t, 3> best{};
    for (const char separator : separators) {
      if (const auto merit = merit_of(lines, separator); merit > best) {
        best = merit;
        layout_.separator = separator;
      }
    }
    sample_ = sample_of(file, layout_.separator);
    layout_.start = {file.size()};
  }

  Layout find() && {
    find_width();
    if (width_ == 0) return std::move(layout_);
    const std::optional<size_t> heading = find_heading();
    const size_t first = heading ? pass_subheadings(*heading) : first_unnamed_row();
    if (first < sample_.size()) layout_.start = sample_[first].place;
    if (heading && first < sample_.size()) add_row_names(*heading, first);
    if (!heading) layout_.headings.resize(width_);
    return std::move(layout_);
  }

 private:
  template <class... Args>
  [[noreturn]] void refuse(size_t line, std::format_string<const Args&...> pattern,
                           const Args&... arguments) const {
    fail("{}, line {}: {}", file_.name(), sample_[line].number, text(pattern, arguments...));
  }

  const Cells& cells_of(size_t line) {
    record_.assign(sample_[line].text, layout_.separator);
    if (layout_.drops_empty_cells) record_.drop_empty_cells();
    return record_.cells();
  }
  bool has_numbers(size_t line) {
    return !sample_[line].is_comment && count_numbers(cells_of(line)) >= 2;
  }

  /// The usual number of cells in a row, and whether rows agree only without their empty cells.
  void find_width() {
    std::map<size_t, size_t> widths;
    std::map<size_t, size_t> filled_widths;
    for (size_t line = 0; line < sample_.size(); ++line) {
      if (!has_numbers(line)) continue;
      const Cells& cells = record_.cells();
      ++widths[cells.size()];
      widest_ = std::max(widest_, record_.written_width());
      ++filled_widths[cells.size() - std::ranges::count(cells, "")];
    }
    size_t most = 0;
    for (const auto& [width, rows] : widths) {
      if (rows >= most) std::tie(width_, most) = std::pair(width, rows);
    }
    if (layout_.separator != '\t' || filled_widths.size() != 1) return;
    const size_t filled = filled_widths.begin()->first;
    for (size_t line = 0; line < sample_.size() && !has_numbers(line); ++line) {
      const Cells& cells = cells_of(line);
      if (positions_named_by(cells) && cells.size() - std::ranges::count(cells, "") != filled)
        return;
    }
    layout_.drops_empty_cells = true;
    width_ = filled;
  }

  /// The line that names x and y, and has the number of cells nearest to that of the rows. Of two
  /// alike it is the first, unless that is a comment. It may have another separator than the rows.
  std::optional<size_t> find_heading() {
    std::optional<size_t> found;
    std::optional<size_t> first_row;
    size_t least_misfit = SIZE_MAX;
    for (size_t line = 0; line < sample_.size(); ++line) {
      if (has_numbers(line) && !positions_named_by(record_.cells())) {
        if (found && (record_.cells().size() == width_ || !sample_[*found].is_comment)) break;
        if (!first_row && record_.cells().size() == width_ &&
            2 * count_numbers(record_.cells()) > width_)
          first_row = line;
        continue;
      }
      cells_of(line);
      for (const char separator : layout_.separator + std::string(separators)) {
        Record record(sample_[line].text, separator);
        if (layout_.drops_empty_cells) record.drop_empty_cells();
        const Cells& cells = record.cells();
        const size_t misfit = std::max(cells.size(), width_) - std::min(cells.size(), width_);
        const bool is_better = misfit < least_misfit || (misfit == least_misfit && *found != line &&
                                                         sample_[*found].is_comment);
        const bool may_part =
            separator == layout_.separator || misfit == 0 || record_.cells().size() < 2;
        if (!is_better || !may_part || !positions_named_by(cells)) continue;
        if (first_row && sample_[line].is_comment) continue;
        if (first_row)
          refuse(line, "these headings are below the row in line {}. Move them to the top.",
                 sample_[*first_row].number);
        found = line;
        least_misfit = misfit;
        layout_.headings = headings_of(cells);
        layout_.headings.resize(
            std::clamp(width_, cells.size(), std::max(cells.size(), record.written_width())));
      }
    }
    layout_.is_named = found.has_value();
    if (!found) return found;
    layout_.heading_line = sample_[*found].text;
    // A heading with the separator in it would move all that follow to the wrong columns.
    if (layout_.headings.size() > widest_)
      refuse(*found,
             "it has {} headings, where the rows have {} values. Put quotes around any heading "
             "that holds a space or a separator.",
             layout_.headings.size(), widest_);
    return found;
  }

  /// Passes over further rows of headings, and takes the units that one may give.
  size_t pass_subheadings(size_t heading) {
    size_t line = heading + 1;
    for (; line < sample_.size(); ++line) {
      const Cells& cells = cells_of(line);
      if (!sample_[line].is_comment && count_numbers(cells) > 0 &&
          std::ranges::count_if(cells, is_unit) < 2)
        break;
      if (std::ranges::count_if(cells, is_unit) < 2) continue;
      Headings& headings = layout_.headings;
      // Between spaces, a column without a unit leaves no trace.
      if (layout_.separator == ' ' && cells.size() != headings.size()) {
        if (sample_[line].is_comment) continue;
        refuse(line, "it has {} units for {} columns. Write - for a column that has none.",
               cells.size(), headings.size());
      }
      for (size_t i = 0; i < std::min(cells.size(), headings.size()); ++i) {
        if (!headings[i].unit.empty() || is_missing(cells[i])) continue;
        const bool has_brackets = cells[i][0] == '(' || cells[i][0] == '[';
        headings[i].unit = has_brackets ? Heading(cells[i]).unit : cells[i];
      }
    }
    return line;
  }

  /// R and pandas print the names of rows before each, with no heading for them.
  void add_row_names(size_t heading, size_t first) {
    if (width_ != layout_.headings.size() + 1) return;
    const bool is_quoted =
        sample_[heading].text.starts_with('"') && sample_[first].text.starts_with('"');
    const bool has_names = layout_.separator == ' ' && !Readings(cells_of(first)[0]).is_number();
    bool counts_rows = true;
    const auto start = parse_integer(cells_of(first)[0]);
    for (size_t line = first; line < std::min(sample_.size(), first + 3); ++line)
      counts_rows = counts_rows && start && *start >= 0 && *start <= 1 &&
                    parse_integer(cells_of(line)[0]) == *start + static_cast<int64_t>(line - first);
    if (is_quoted || has_names || (counts_rows && first + 1 < sample_.size()))
      layout_.headings.emplace(layout_.headings.begin());
  }

  /// pandas heads columns that have no names with 0, 1, 2.
  bool numbers_the_columns(size_t line) {
    const Cells& cells = cells_of(line);
    for (size_t i = 0; i < cells.size(); ++i) {
      if (cells[i] != std::to_string(i)) return false;
    }
    return line + 1 < sample_.size() && layout_.separator == ',' &&
           std::ranges::count(sample_[line + 1].text, '.') == std::ssize(cells);
  }

  /// Tries every separator, and also runs of spaces, between which a heading may have several
  /// words.
  bool has_a_cell_for_each_column(size_t line) const {
    const std::string& given = sample_[line].text;
    std::string with_tabs = given;
    for (size_t at = 0; (at = with_tabs.find("  ", at)) != std::string::npos;)
      with_tabs[at++] = '\t';
    const size_t row_names = given.starts_with('"') ? 1 : 0;
    return std::ranges::any_of(separators, [&](char separator) {
      const Record record(separator == '\t' ? with_tabs : given, separator);
      const size_t cells = record.cells().size();
      const size_t filled = cells - std::ranges::count(record.cells(), "");
      if (filled < 2) return false;
      if (separator != layout_.separator) return filled == width_ && separator != ' ';
      return cells + row_names >= width_ && (cells <= width_ || separator != ' ');
    });
  }

  size_t first_unnamed_row() {
    size_t first = 0;
    const auto is_row = [&](size_t line) {
      return has_numbers(line) && (record_.cells().size() == width_ ||
                                   (record_.cells().size() > 2 &&
                                    2 * count_numbers(record_.cells()) > record_.cells().size()));
    };
    while (!is_row(first)) ++first;
    std::set<std::string> words;
    for (size_t line = 0; line < first; ++line) {
      std::string letters = lower_case(sample_[line].text);
      std::ranges::replace_if(letters, [](char c) { return !is_letter(c); }, ' ');
      for (std::string& word : split(letters, ' ')) words.insert(std::move(word));
      // Of the comments, only the last can be a line of headings.
      const bool may_be_headings =
          (!sample_[line].is_comment || line + 1 == first) && !trim(letters).empty();
      if ((may_be_headings && has_a_cell_for_each_column(line)) ||
          (words.contains("x") && words.contains("y")))
        refuse(line,
               "none of the headings {} is recognised as x or y. Name the positions x, y and z. If "
               "this line is a title, add a line of headings below it.",
               excerpt(sample_[line].text));
    }
    if (!numbers_the_columns(first)) return first;
    warn_(text("{}: its first row only numbers the columns, and is left out.", file_.name()));
    return first + 1;
  }

  const InputFile& file_;
  const Warn& warn_;
  Sample sample_;
  Record record_;
  size_t width_ = 0;
  size_t widest_ = 0;  ///< with empty cells
  Layout layout_;
};

}  // namespace

size_t count_numbers(const Cells& cells) {
  return std::ranges::count_if(cells,
                               [](std::string_view cell) { return Readings(cell).is_number(); });
}

bool Layout::read(LineReader& lines, Record& record) const {
  if (!record.read(lines, separator)) return false;
  if (drops_empty_cells) record.drop_empty_cells();
  return true;
}

Layout find_layout(const InputFile& file, const Warn& warn) {
  return LayoutFinder(file, warn).find();
}

}  // namespace corpuscle::io::table
