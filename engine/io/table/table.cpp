#include "io/table/table.hpp"

#include <algorithm>
#include <cmath>

#include "base/ranges.hpp"
#include "base/strings.hpp"

namespace corpuscle::io::table {

std::string_view Row::text(size_t column) const {
  const std::string_view cell = column < cells.size() ? cells[column] : "";
  // An apostrophe keeps a spreadsheet from taking text for a formula.
  return cell.starts_with('\'') && cell.find_first_of("=+-@") == 1 ? cell.substr(1) : cell;
}

double Row::number(size_t column) const {
  const std::string_view cell = text(column);
  const Readings readings(cell);
  if (readings.is_number() && !readings.is_ambiguous()) return readings.value();
  const std::string what = table.is_named() ? excerpt(table.heading(column).title) : "a value";
  if (cell.empty()) lines.refuse("{} is missing.", what);
  if (!readings.is_number())
    lines.refuse("{} is {}, which is not a finite number.", what, excerpt(cell));
  const Notation& notation = table.survey_.notation;
  if (const auto value = notation.settle(cell, readings)) return *value;
  // Semicolons part cells where commas are decimal. Thousands would leave small numbers without
  // one.
  const ColumnSummary& summary = table.summary(column);
  if (table.layout_.separator == ';' && !notation.has_decimal_points &&
      summary.with_commas == summary.numbers)
    return readings.with_comma.value();
  lines.refuse(
      "{} is {}, which may be {} or {}. Leave out marks between thousands, or write decimals with "
      "a point.",
      what, excerpt(cell), *readings.with_point, *readings.with_comma);
}

int64_t Row::integer(size_t column) const {
  if (const auto whole = parse_integer(text(column))) return *whole;
  return std::llround(std::clamp(number(column), -9e18, 9e18));
}

template <class Find>
auto Table::found(Find find) const {
  try {
    return find(layout_.headings);
  } catch (const AmbiguousHeadings& ambiguity) {
    fail("{}: {}", name(), ambiguity.what());
  }
}

Table::Table(const InputFile& file, Warn warn)
    : file_(file),
      warn_(std::move(warn)),
      layout_(find_layout(file, warn_)),
      survey_(survey_rows(file, layout_, warn_)),
      is_used_(width()) {
  if (survey_.rows > 0) find_frames();
}

/// A time may be a frame's, or each particle's own. It is a frame's if an id comes again, or if
/// there are no ids and every value has as many rows.
bool Table::marks_frames(size_t column) const {
  const auto& tallies = summary(column).tallies;
  if (tallies.size() < 2 || is_one_of(heading(column).key, frame_keys)) return tallies.size() >= 2;
  for (size_t other = 0; other < width(); ++other) {
    if (is_one_of(heading(other).key, "id ids particle trackid label name") &&
        summary(other).repeats_first)
      return true;
  }
  if (contains(layout_.headings, "id", &Heading::key) || 4 * tallies.size() > survey_.rows)
    return false;
  if (std::ranges::all_of(tallies, [&](const auto& each) {
        return each.second.rows * tallies.size() == survey_.rows;
      }))
    return true;
  fail(
      "{}: its column {} has {} values, which may be those of frames. Rename the column to 'frame' "
      "if they are, and to any other name if not.",
      name(), excerpt(heading(column).title), tallies.size());
}

void Table::find_frames() {
  for (const std::string& key : split(text("{} {} step", frame_keys, time_keys), ' ')) {
    for (size_t column = 0; column < width(); ++column) {
      if (heading(column).key != key || frame_column_) continue;
      if (marks_frames(column)) frame_column_ = column;
      is_used_[column] =
          frame_column_ || (summary(column).tallies.size() == 1 && is_one_of(key, frame_keys));
    }
  }
  frame_sizes_ = {survey_.rows};
  if (!frame_column_) return;
  // Frames are in the order of their numbers, or else of their first rows.
  const ColumnSummary& column = summary(*frame_column_);
  const auto rank = [&](const auto& tally) {
    const Readings readings(tally.first);
    return column.has_text        ? static_cast<double>(tally.second.order)
           : readings.is_number() ? readings.value()
                                  : -HUGE_VAL;
  };
  std::map<double, size_t> frames;
  for (const auto& tally : column.tallies) frames[rank(tally)];
  frame_sizes_.clear();
  for (auto& [value, frame] : frames) {
    frame = frame_sizes_.size();
    frame_sizes_.push_back(0);
  }
  for (const auto& tally : column.tallies)
    frame_sizes_[frame_of_[tally.first] = frames[rank(tally)]] += tally.second.rows;
}

std::optional<size_t> Table::take(std::string_view keys) {
  const auto column = found([&](const Headings& all) { return find_column(all, keys); });
  if (!column || is_empty(*column)) return std::nullopt;
  is_used_[*column] = true;
  return column;
}

/// A column that is empty in every row counts as absent, unless it is among the `needed` first.
Axes Table::take_axes(Axes axes, size_t needed) {
  for (size_t axis = 0; axis < 3; ++axis) {
    const std::optional<size_t> column = axes[axis];
    if (!column) continue;
    is_used_[*column] = true;
    if (axis >= needed && is_empty(*column)) axes[axis].reset();
  }
  return axes;
}

std::optional<size_t> Table::take_spelled(std::string_view name) {
  std::optional<size_t> place;
  for (size_t column = 0; column < width(); ++column) {
    if (is_empty(column) || as_identifier(lower_case(heading(column).name)) != name) continue;
    if (place) fail("{}: two columns are named {}. Rename or remove one.", this->name(), name);
    place = column;
    is_used_[column] = true;
  }
  return place;
}

Axes Table::take_positions() {
  return take_axes(found(find_positions), 2);
}

Axes Table::take_velocities() {
  return take_axes(found(find_velocities), 0);
}

std::optional<size_t> Table::take_integers(std::string_view keys) {
  for (const std::string& key : split(keys, ' ')) {
    for (size_t column = 0; column < width(); ++column) {
      if (heading(column).key != key || summary(column).numbers != survey_.rows ||
          summary(column).has_fraction)
        continue;
      is_used_[column] = true;
      return column;
    }
  }
  return std::nullopt;
}

std::optional<size_t> Table::take_ids() {
  const auto track = frame_sizes_.size() > 1 ? take_integers("trackid particle") : std::nullopt;
  return track ? track
               : take_integers(
                     "id ids particleid particleids spotid cellid objectnumber label particle");
}

std::optional<size_t> Table::take_time() {
  for (size_t column = 0; column < width(); ++column) {
    if (!is_one_of(heading(column).key, time_keys) || summary(column).numbers != survey_.rows ||
        summary(column).tallies.size() != frame_sizes_.size())
      continue;
    is_used_[column] = true;
    return column;
  }
  return std::nullopt;
}

std::vector<size_t> Table::unused() const {
  std::vector<size_t> columns;
  for (size_t column = 0; column < width(); ++column) {
    if (!is_used_[column] && !heading(column).title.empty()) columns.push_back(column);
  }
  return columns;
}

void Table::warn_of_rest() const {
  constexpr size_t most_named = 12;
  if (frame_column_) {
    warn_(text("{}: its column {} divides the rows into {} frames, and the last is taken.", name(),
               excerpt(heading(*frame_column_).title), frame_sizes_.size()));
  }
  const std::vector<size_t> columns = unused();
  std::vector<std::string> titles;
  for (size_t k = 0; k < std::min(columns.size(), most_named); ++k)
    titles.push_back(excerpt(heading(columns[k]).title));
  if (columns.size() == 1) warn_(text("{}: the column {} is not used.", name(), titles[0]));
  if (columns.size() > 1) {
    warn_(
        text("{}: the columns {}{} are not used.", name(), join(titles, ", "),
             columns.size() > most_named ? text(" and {} more", columns.size() - most_named) : ""));
  }
}

void Table::for_each_row(const std::function<void(const Row&)>& visit) const {
  LineReader lines(file_, layout_.start);
  Record record;
  for (uint64_t rows = 0; rows < survey_.rows;) {
    if (!layout_.read(lines, record)) fail("{}: it changed while it was read.", name());
    if (is_passed_over(layout_, record)) continue;
    ++rows;
    const Cells& cells = record.cells();
    size_t frame = 0;
    if (frame_column_) {
      const auto known =
          *frame_column_ < cells.size() ? frame_of_.find(cells[*frame_column_]) : frame_of_.end();
      if (known == frame_of_.end() || known->first.empty())
        lines.refuse("{} is missing.", excerpt(heading(*frame_column_).title));
      frame = known->second;
    }
    visit({*this, lines, cells, frame});
  }
}

}  // namespace corpuscle::io::table
