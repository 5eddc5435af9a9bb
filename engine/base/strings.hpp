// Text handling that ignores the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace corpuscle {

constexpr bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}
constexpr bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

std::string_view trim(std::string_view line);
std::string lower_case(std::string_view word);
std::string upper_case(std::string_view word);
bool same_ignoring_case(std::string_view a, std::string_view b);

/// Splits at runs of white space, into a vector that the caller can reuse for every line.
void split_words(std::string_view line, std::vector<std::string_view>& words);
/// Splits at every separator, and trims the parts.
std::vector<std::string> split(std::string_view line, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// Whether a list of words with single spaces between them holds `word`.
bool is_one_of(std::string_view word, std::string_view list);
/// A column's name as selections and files can spell it: each run of other characters than letters
/// and digits becomes an underscore, and one goes before a leading digit.
std::string as_identifier(std::string_view name);
/// Text as a cell of a CSV file. An apostrophe keeps a spreadsheet from taking it for a formula.
std::string csv_cell(std::string_view value);

/// The finite number that the whole text spells, apart from white space around it.
std::optional<double> parse_number(std::string_view word);
std::optional<int64_t> parse_integer(std::string_view word);

/// " Did you mean 'x'?" if one of the candidates is within a typing error of the word, else "".
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);
/// Text from a file, cut short and with unprintable bytes replaced, in quotes for a message.
std::string excerpt(std::string_view word);
/// 1234567 as "1,234,567".
std::string with_commas(uint64_t count);
/// A number to `digits` significant digits, as people write it: 1160 and 0.025, and 3.1e9 only for
/// the very large or small. Whole digits are never rounded away.
std::string readable(double number, int digits = 3);
/// A time with its unit. Picoseconds become ns or µs where that is shorter: "40 ns".
std::string time_in_words(double time, std::string_view unit);
/// The unit that suits times up to `longest`, and its size as a multiple of `unit`.
std::pair<std::string, double> suitable_time_unit(double longest, std::string_view unit);
/// "1 frame" or "2,000 frames".
std::string counted(uint64_t count, std::string_view thing);
std::string size_in_words(double bytes);

}  // namespace corpuscle
