#include <algorithm>
#include <string>

#include "base/strings.hpp"
#include "io/table/record.hpp"

namespace corpuscle::io::table {
namespace {

/// A cell's text with a plain minus, an apostrophe for each kind of space, and e for Fortran's D.
/// It is empty if the cell has any other character that no number has.
std::string plain_spelling(std::string_view cell) {
  constexpr size_t longest_number = 64;
  constexpr std::pair<std::string_view, char> signs[] = {
      {"\u2212", '-'},  {"\u2013", '-'},  {" ", '\''}, {"\u202F", '\''},
      {"\u2009", '\''}, {"\u2019", '\''}, {"D", 'e'},  {"d", 'e'}};
  std::string plain;
  while (!cell.empty()) {
    const auto* sign =
        std::ranges::find_if(signs, [&](const auto& each) { return cell.starts_with(each.first); });
    const bool is_sign = sign != std::end(signs);
    plain += is_sign ? sign->second : cell[0];
    if (plain.size() > longest_number ||
        (!is_digit(plain.back()) &&
         std::string_view("+-.,'eE").find(plain.back()) == std::string_view::npos))
      return "";
    cell.remove_prefix(is_sign ? sign->first.size() : 1);
  }
  return plain;
}

std::optional<double> parse_with(std::string plain, char decimal_mark) {
  const char marks[] = {decimal_mark == '.' ? ',' : '.', '\'', 0};
  const size_t first = std::min(plain.find_first_not_of("+-"), plain.size());
  size_t end = std::min({plain.find(decimal_mark), plain.find_first_of("eE"), plain.size()});
  if (end < plain.size() && plain[end] == decimal_mark) plain[end] = '.';
  if (const size_t mark = plain.find_first_of(marks); mark < end) {
    // One to three digits, and then groups of three.
    if (mark == first || mark > first + 3 || plain[first] == '0') return std::nullopt;
    for (size_t at = mark; at < end; at += 3, --end) {
      if (at + 4 > end || is_digit(plain[at]) || plain[at] == '+' || plain[at] == '-')
        return std::nullopt;
      plain.erase(at, 1);
      if (!std::all_of(&plain[at], &plain[at] + 3, is_digit)) return std::nullopt;
    }
  }
  return parse_number(plain);
}

}  // namespace

Readings::Readings(std::string_view cell) : with_point(parse_number(cell)) {
  if (with_point) {
    const size_t point = cell.find('.');
    if (point == std::string_view::npos) with_comma = with_point;
    if (point == std::string_view::npos || point + 4 != cell.size()) return;
  }
  const std::string plain = plain_spelling(cell);
  if (plain.empty()) return;
  if (!with_point) with_point = parse_with(plain, '.');
  with_comma = parse_with(plain, ',');
}

void Notation::learn(std::string_view cell, const Readings& readings) {
  has_decimal_points = has_decimal_points || (readings.with_point && !readings.with_comma);
  if (readings.with_point || !readings.with_comma) return;
  has_decimal_commas = true;
  has_points_between_thousands =
      has_points_between_thousands || cell.find('.') != std::string_view::npos;
}

void Notation::add(const Notation& other) {
  has_decimal_points = has_decimal_points || other.has_decimal_points;
  has_decimal_commas = has_decimal_commas || other.has_decimal_commas;
  has_points_between_thousands = has_points_between_thousands || other.has_points_between_thousands;
}

std::optional<double> Notation::settle(std::string_view cell, const Readings& readings) const {
  if (cell.find(',') != std::string_view::npos) {
    if (has_decimal_points == has_decimal_commas) return std::nullopt;
    return has_decimal_points ? readings.with_point : readings.with_comma;
  }
  if (has_decimal_points || !has_decimal_commas) return readings.with_point;
  return has_points_between_thousands ? readings.with_comma : std::nullopt;
}

bool is_missing(std::string_view cell) {
  return cell.empty() || (cell.size() < 10 &&
                          is_one_of(lower_case(cell),
                                    "na n/a <na> nan -nan null none inf -inf infinity -infinity - "
                                    "-- ? #n/a #div/0! #value! #ref! #name? #num! #null!"));
}

}  // namespace corpuscle::io::table
