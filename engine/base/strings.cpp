#include "base/strings.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/error.hpp"

namespace corpuscle {
namespace {

char lowered(char c) {
  return is_letter(c) ? static_cast<char>(c | 0x20) : c;
}
char raised(char c) {
  return is_letter(c) ? static_cast<char>(c & ~0x20) : c;
}

template <class T>
std::optional<T> parse_whole(std::string_view word) {
  word = trim(word);
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return value;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (lowered(letter) == lowered(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view line) {
  while (!line.empty() && is_space(line.front())) line.remove_prefix(1);
  while (!line.empty() && is_space(line.back())) line.remove_suffix(1);
  return line;
}

std::string lower_case(std::string_view word) {
  std::string result(word);
  std::ranges::transform(result, result.begin(), lowered);
  return result;
}

std::string upper_case(std::string_view word) {
  std::string result(word);
  std::ranges::transform(result, result.begin(), raised);
  return result;
}

bool same_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lowered, lowered);
}

void split_words(std::string_view line, std::vector<std::string_view>& words) {
  words.clear();
  for (size_t at = 0; at < line.size(); ++at) {
    const size_t start = at;
    while (at < line.size() && !is_space(line[at])) ++at;
    if (at > start) words.push_back(line.substr(start, at - start));
  }
}

std::vector<std::string> split(std::string_view line, char separator) {
  std::vector<std::string> parts;
  for (size_t start = 0; start <= line.size();) {
    const size_t end = std::min(line.find(separator, start), line.size());
    parts.emplace_back(trim(line.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string result;
  for (size_t i = 0; i < parts.size(); ++i) result.append(i > 0 ? separator : "").append(parts[i]);
  return result;
}

bool is_one_of(std::string_view word, std::string_view list) {
  for (size_t start = 0; start < list.size();) {
    const size_t end = std::min(list.find(' ', start), list.size());
    if (list.substr(start, end - start) == word) return true;
    start = end + 1;
  }
  return false;
}

std::string as_identifier(std::string_view name) {
  std::string result;
  for (const char c : name) {
    if (is_letter(c) || is_digit(c) || c == '_') {
      result += c;
    } else if (!result.empty() && result.back() != '_') {
      result += '_';
    }
  }
  if (result.ends_with('_') && !name.ends_with('_')) result.pop_back();
  return result.empty() || is_digit(result[0]) ? '_' + result : result;
}

std::string csv_cell(std::string_view value) {
  const bool is_formula = value.size() > 1 && value.find_first_of("=+-@\t\r") == 0 &&
                          value.find_first_not_of("0123456789.,;eE+- ") != std::string_view::npos;
  std::string cell = is_formula ? "'" : "";
  for (const char c : value) cell.append(c == '"' ? 2 : 1, c);
  return value.find_first_of(",;\"\t\r\n#") == std::string_view::npos ? cell : '"' + cell + '"';
}

std::optional<double> parse_number(std::string_view word) {
  const auto value = parse_whole<double>(word);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<int64_t> parse_integer(std::string_view word) {
  return parse_whole<int64_t>(word);
}

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates) {
  size_t best = word.size() <= 3 ? 2 : 3;
  std::string result;
  for (const std::string& candidate : candidates) {
    const size_t distance = edit_distance(word, candidate);
    if (distance >= best) continue;
    best = distance;
    result = text(" Did you mean '{}'?", candidate);
  }
  return result;
}

std::string excerpt(std::string_view word) {
  constexpr size_t longest = 40;
  word = trim(word);
  std::string shown(word.substr(0, longest));
  std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return text("'{}{}'", shown, word.size() > longest ? "..." : "");
}

std::string with_commas(uint64_t count) {
  std::string digits = std::to_string(count);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string readable(double number, int digits) {
  if (number == 0 || !std::isfinite(number)) return number == 0 ? "0" : text("{}", number);
  const std::string scientific = text("{:.{}e}", number, digits - 1);
  const size_t mark = scientific.find('e');
  const int power = std::stoi(scientific.substr(mark + 1));
  const bool is_plain = power >= -4 && power < 7;
  std::string written = is_plain ? text("{:.{}f}", number, std::max(digits - 1 - power, 0))
                                 : scientific.substr(0, mark);
  if (written.find('.') != std::string::npos) written.erase(written.find_last_not_of('0') + 1);
  if (written.ends_with('.')) written.pop_back();
  return is_plain ? written : text("{}e{}", written, power);
}

std::pair<std::string, double> suitable_time_unit(double longest, std::string_view unit) {
  if (unit != "ps" || std::abs(longest) < 1e3) return {std::string(unit), 1};
  return std::abs(longest) < 1e6 ? std::pair("ns", 1e3) : std::pair("µs", 1e6);
}

std::string time_in_words(double time, std::string_view unit) {
  const auto [name, size] = suitable_time_unit(time, unit);
  return std::string(trim(text("{} {}", readable(time / size, 6), name)));
}

std::string counted(uint64_t count, std::string_view thing) {
  return text("{} {}{}", with_commas(count), thing, count == 1 ? "" : "s");
}

std::string size_in_words(double bytes) {
  const double mib = bytes / (1 << 20);
  if (mib < 1024) return text("{:.0f} MiB", std::ceil(mib));
  return mib < (1 << 20) ? text("{:.1f} GiB", mib / 1024) : text("{:.3g} TiB", mib / (1 << 20));
}

}  // namespace corpuscle
