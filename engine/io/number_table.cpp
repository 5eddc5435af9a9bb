#include "io/number_table.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/body_units.hpp"
#include "core/strings.hpp"
#include "io/line_reader.hpp"

namespace corpuscle {
namespace {

using Cells = std::vector<std::string>;

constexpr std::string_view truths = "true t yes false f no";

/// Semicolons and tabs part cells before commas do, which may then be decimal.
Cells cells_of(std::string_view given) {
  // Within quotes, nothing parts cells.
  constexpr char quoted_comma = '\1';
  std::string line(given);
  for (const auto& [wide, narrow] :
       {std::pair("（", " ("), {"）", ")"}, {"［", " ["}, {"］", "]"}}) {
    for (size_t at = 0; (at = line.find(wide, at)) != std::string::npos;)
      line.replace(at, std::strlen(wide), narrow);
  }
  bool is_quoted = false;
  for (char& c : line) {
    is_quoted = is_quoted != (c == '"');
    if (is_quoted && (c == ',' || c == ';' || is_space(c))) c = c == ',' ? quoted_comma : '_';
  }
  Cells cells;
  const size_t hard = line.find_first_of(";\t");
  std::vector<std::string_view> words;
  split_words(line, words);
  if (line.find(';') != std::string_view::npos ||
      (hard == std::string_view::npos && line.find(',') != std::string_view::npos)) {
    cells = split(line, hard == std::string_view::npos ? ',' : ';');
  } else {
    // A unit in brackets belongs to the name before it.
    bool is_in_unit = false;
    for (const std::string_view word : words) {
      is_in_unit = is_in_unit || word.starts_with('[') || word.starts_with('(');
      if (!is_in_unit) {
        cells.emplace_back(word);
      } else if (!cells.empty() && !parse_number(cells.back())) {
        (cells.back() += ' ') += word;
      }
      is_in_unit = is_in_unit && word.find_first_of("])") == std::string_view::npos;
    }
  }
  for (std::string& cell : cells) {
    std::erase(cell, '"');
    if (cell.ends_with(',')) cell.pop_back();
    std::ranges::replace(cell, quoted_comma, ',');
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// For each known column, its place among the cells. Empty unless they name x and y.
std::vector<std::optional<size_t>> find_columns(const Cells& cells,
                                                std::span<const std::string_view> column_names,
                                                const LineReader& lines) {
  std::vector<std::optional<size_t>> places(column_names.size());
  std::string repeated;
  for (size_t i = 0; i < cells.size(); ++i) {
    std::string name = lower_case(cells[i].substr(0, cells[i].find_first_of("[(/")));
    std::erase_if(name, [](char c) { return !is_letter(c) && !is_digit(c); });
    for (size_t column = 0; column < places.size(); ++column) {
      if (!is_one_of(name, column_names[column])) continue;
      if (places[column]) repeated = cells[i];
      places[column] = i;
    }
  }
  if (!places[0] || !places[1]) return {};
  if (!repeated.empty()) lines.refuse("two columns mean {}.", excerpt(repeated));
  return places;
}

/// Turns names such as x_pc and vx_km_s into "x [pc]" and "vx [km/s]".
Cells with_units_in_brackets(Cells cells) {
  for (std::string& cell : cells) {
    if (cell.size() > 64) continue;  // a title
    for (size_t cut = cell.find_first_of("_ "); cut != std::string::npos;
         cut = cell.find_first_of("_ ", cut + 1)) {
      std::string unit = cell.substr(cut + 1);
      if (!parse_unit(Quantity::length, unit) && !parse_unit(Quantity::mass, unit) &&
          !parse_unit(Quantity::speed, unit)) {
        std::ranges::replace(unit, '_', '/');
        if (same_ignoring_case(unit, "kms")) unit = "km/s";
        if (!parse_unit(Quantity::speed, unit)) continue;
      }
      cell = text("{} [{}]", cell.substr(0, cut), unit);
      break;
    }
  }
  return cells;
}

std::string with_point(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return cell;
}

/// A spreadsheet's errors start with # too.
bool starts_comment(std::string_view line) {
  line = trim(line);
  return line.starts_with('#') && !is_one_of(line.substr(0, line.find_first_of(",; \t")),
                                             "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL!");
}

bool are_numbers(const Cells& cells, size_t fewest) {
  return cells.size() >= fewest && std::ranges::count_if(
                                       cells,
                                       [](const std::string& cell) {
                                         return parse_number(with_point(cell)).has_value();
                                       }) * 2 >
                                       std::ssize(cells);
}

}  // namespace

NumberTable read_number_table(const InputFile& file, std::span<const std::string_view> column_names,
                              size_t fewest, const Warn& warn, Stretch kept_rows) {
  LineReader lines(file);
  NumberTable table;
  auto& [places, names, width, values, ids, rows, has_negative] = table;
  const auto place_of = [&](std::string_view name) -> std::optional<size_t> {
    for (size_t column = 0; column < table.places.size(); ++column) {
      if (is_one_of(name, column_names[column])) return table.places[column];
    }
    return std::nullopt;
  };
  Cells between_tabs;
  bool has_points = false;
  std::string with_comma;
  while (const auto line = lines.next_filled()) {
    const bool is_comment = starts_comment(*line);
    const Cells cells = cells_of(is_comment ? trim(*line).substr(1) : *line);
    if (width == 0 && (places.empty() || is_comment) &&
        !are_numbers(cells, fewest)) {  // a title, or the names
      const Cells named =
          find_columns(cells, column_names, lines).empty() ? with_units_in_brackets(cells) : cells;
      if (auto found = find_columns(named, column_names, lines); !found.empty()) {
        places = std::move(found);
        names = named;
        between_tabs = split(line->substr(is_comment ? line->find('#') + 1 : 0), '\t');
      }
      continue;
    }
    if (is_comment || cells.empty()) continue;
    if (width == 0 && names.size() != cells.size() && between_tabs.size() == cells.size()) {
      // Names with spaces in them
      if (auto found = find_columns(between_tabs, column_names, lines); !found.empty()) {
        places = std::move(found);
        names = between_tabs;
      }
    }
    if (width == 0) width = places.empty() ? cells.size() : names.size();
    if (cells.size() != width)
      lines.refuse("it has {} values, where the table has {} columns.", cells.size(), width);
    const auto flag = place_of("pinned");
    for (size_t i = 0; i < width; ++i) {
      const bool is_used = places.empty() || std::ranges::count(places, i) > 0;
      const std::string& cell = cells[i];
      if (is_used && cell.find(',') != std::string::npos) with_comma = cell;
      has_points = has_points || (is_used && cell.find('.') != std::string::npos);
      if (has_points && !with_comma.empty()) {
        lines.refuse(
            "the table has both decimal points and numbers such as {}. Leave out marks between "
            "thousands.",
            excerpt(with_comma));
      }
      if (!is_used || (i == flag && is_one_of(lower_case(cell), truths))) {
        values.push_back(is_used && is_one_of(lower_case(cell), "true t yes") ? 1 : 0);
        continue;
      }
      values.push_back(
          lines.number(with_point(cell), places.empty() ? "a value" : excerpt(names[i])));
    }
    has_negative.resize(width);
    for (size_t i = 0; i < width; ++i)
      has_negative[i] = has_negative[i] || values[values.size() - width + i] < 0;
    if (!kept_rows.has(rows++)) {
      values.resize(values.size() - width);
    } else if (const auto id = place_of("id")) {
      ids.push_back(
          parse_integer(cells[*id]).value_or(std::llround(values[values.size() - width + *id])));
    }
  }
  for (size_t i = 0; i < width && !places.empty(); ++i) {
    if (std::ranges::count(places, i) == 0 && !names[i].empty())
      warn(text("{}: the column {} is not used.", file.name(), excerpt(names[i])));
  }
  return table;
}

}  // namespace corpuscle
