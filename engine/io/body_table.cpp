// Bodies as rows of text, as programs print them and spreadsheets save them.
#include <algorithm>

#include "core/strings.hpp"
#include "io/body_files.hpp"
#include "io/line_reader.hpp"

namespace corpuscle {
namespace {

using Cells = std::vector<std::string>;

/// In the order of Row's values.
constexpr std::array<std::string_view, 8> column_names{"x posx rx",
                                                       "y posy ry",
                                                       "z posz rz",
                                                       "vx velx velocityx xdot",
                                                       "vy vely velocityy ydot",
                                                       "vz velz velocityz zdot",
                                                       "m mass masses",
                                                       "id ids"};
constexpr size_t mass_column = 6;
constexpr size_t id_column = 7;

/// Semicolons and tabs part cells before commas do, which may then be decimal.
Cells cells_of(std::string_view given) {
  // Within quotes, nothing parts cells.
  constexpr char quoted_comma = '\1';
  std::string line(given);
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
    std::erase_if(words, [](std::string_view word) {
      return word.starts_with('[') || word.starts_with('(');
    });
    cells.assign(words.begin(), words.end());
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
std::vector<std::optional<size_t>> find_columns(const Cells& cells, const LineReader& lines) {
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

/// Without names, the mass is whichever of the first and last columns is never negative.
std::vector<std::optional<size_t>> assume_columns(const std::vector<double>& values, size_t width,
                                                  const std::string& name, const Warn& warn) {
  const auto could_be_mass = [&](size_t column) {
    for (size_t i = column; i < values.size(); i += width) {
      if (values[i] < 0) return false;
    }
    return true;
  };
  const bool has_mass = width == 4 || width == 7;
  if ((!has_mass && width != 3 && width != 6) ||
      (has_mass && could_be_mass(0) == could_be_mass(width - 1))) {
    fail(
        "{}: it does not show what its {} columns are. Put their names above them, such as: mass x "
        "y z vx vy vz.",
        name, width);
  }
  const size_t first = has_mass && could_be_mass(0) ? 1 : 0;
  std::vector<std::optional<size_t>> places(column_names.size());
  for (size_t column = 0; column < width / 3 * 3; ++column) places[column] = first + column;
  if (has_mass) places[mass_column] = first == 1 ? 0 : width - 1;
  warn(text("{}: no line names its columns, so they are taken as {}x y z{}{}.", name,
            first == 1 ? "mass " : "", width > 4 ? " vx vy vz" : "",
            has_mass && first == 0 ? " mass" : ""));
  return places;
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

bool are_numbers(const Cells& cells) {
  return cells.size() > 2 && std::ranges::count_if(
                                 cells,
                                 [](const std::string& cell) {
                                   return parse_number(with_point(cell)).has_value();
                                 }) * 2 >
                                 std::ssize(cells);
}

}  // namespace

Bodies read_table_bodies(const InputFile& file, const Warn& warn) {
  LineReader lines(file);
  std::vector<std::optional<size_t>> places;
  Cells names;
  std::vector<double> values;
  std::vector<int64_t> ids;
  size_t width = 0;
  bool has_points = false;
  std::string with_comma;
  while (const auto line = lines.next_filled()) {
    const bool is_comment = starts_comment(*line);
    const Cells cells = cells_of(is_comment ? trim(*line).substr(1) : *line);
    if (width == 0 && (places.empty() || is_comment) &&
        !are_numbers(cells)) {  // a title, or the names
      if (auto found = find_columns(cells, lines); !found.empty()) {
        places = std::move(found);
        names = cells;
      }
      continue;
    }
    if (is_comment || cells.empty()) continue;
    if (width == 0) width = places.empty() ? cells.size() : names.size();
    if (cells.size() != width)
      lines.refuse("it has {} values, where the table has {} columns.", cells.size(), width);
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
      values.push_back(
          is_used ? lines.number(with_point(cell), places.empty() ? "a value" : excerpt(names[i]))
                  : 0);
    }
    if (!places.empty() && places[id_column]) {
      ids.push_back(
          parse_integer(cells[*places[id_column]])
              .value_or(std::llround(values[values.size() - width + *places[id_column]])));
    }
  }
  if (values.empty())
    fail("{}: it has no rows of bodies, under names such as: mass x y z vx vy vz.", file.name());
  if (places.empty()) {
    places = assume_columns(values, width, file.name(), warn);
  } else {
    for (size_t i = 0; i < width; ++i) {
      if (std::ranges::count(places, i) == 0 && !names[i].empty())
        warn(text("{}: the column {} is not used.", file.name(), excerpt(names[i])));
    }
  }
  std::vector<std::string> absent;
  for (size_t column = 0; column < mass_column; ++column) {
    if (!places[column]) absent.push_back(split(column_names[column], ' ')[0]);
  }
  if (!absent.empty())
    warn(text("{}: it has no {}, for which 0 is taken.", file.name(), join(absent, ", ")));
  if (!places[mass_column]) warn(text("{}: it has no masses, so each is 1.", file.name()));

  Bodies bodies;
  bodies.append(values.size() / width, Component::stars);
  if (!ids.empty()) bodies.ids = std::move(ids);
  for (size_t i = 0; i < bodies.size(); ++i) {
    const auto value = [&](size_t column) {
      return places[column] ? values[i * width + *places[column]] : 0;
    };
    bodies.positions[i] = {value(0), value(1), value(2)};
    bodies.velocities[i] = {value(3), value(4), value(5)};
    if (places[mass_column]) bodies.masses[i] = value(mass_column);
  }
  return bodies;
}

}  // namespace corpuscle
