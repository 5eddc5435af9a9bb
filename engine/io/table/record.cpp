#include "io/table/record.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace corpuscle::io::table {
namespace {

constexpr std::string_view no_break = "\u00A0";

/// A spreadsheet's errors start with # too, as does the heading of a column that numbers the rows.
bool starts_comment(std::string_view line, char separator) {
  if (line.starts_with("% ") || line.starts_with("// ")) return true;
  return line.starts_with('#') && !is_missing(line.substr(0, line.find_first_of(",; \t"))) &&
         (separator == ' ' || separator == '\t' ||
          line.substr(1, 1) != std::string_view(&separator, 1));
}

std::string with_plain_spaces(std::string_view text) {
  std::string plain;
  for (size_t at = 0; (at = text.find(no_break)) != std::string_view::npos;
       text.remove_prefix(at + no_break.size()))
    plain.append(text.substr(0, at)) += ' ';
  return plain.append(text);
}

bool opens_bracket(std::string_view word) {
  return word.starts_with('[') || word.starts_with('(');
}

}  // namespace

bool Record::take_cell(std::string_view& rest, char separator) {
  const auto parts = [&](char c) { return separator == ' ' ? is_space(c) : c == separator; };
  while (!rest.empty() && is_space(rest[0]) && !parts(rest[0])) rest.remove_prefix(1);
  size_t end = 0;
  bool is_closed = true;
  const size_t start = unquoted_.size();
  if (rest.starts_with('"')) {
    for (is_closed = false, end = 1; end < rest.size() && !is_closed; ++end) {
      is_closed = rest[end] == '"' && rest.substr(end + 1, 1) != "\"";
      if (!is_closed) unquoted_ += rest[rest[end] == '"' ? ++end : end];
    }
  }
  const size_t quoted = end;
  // Between spaces, a unit in brackets is one word.
  if (separator == ' ' && opens_bracket(rest)) {
    if (const size_t close = rest.substr(0, 40).find_first_of("])");
        close != std::string_view::npos)
      end = close;
  }
  while (end < rest.size() && !parts(rest[end])) ++end;
  if (quoted > 0) unquoted_ += rest.substr(quoted, end - quoted);
  const std::string_view cell =
      trim(quoted > 0 ? std::string_view(unquoted_).substr(start) : rest.substr(0, end));
  separator == ' ' && quoted == 0 ? add_word(cell) : cells_.push_back(cell);
  rest.remove_prefix(end);
  return is_closed;
}

/// A word in brackets belongs to the name before it, and says nothing after a number.
void Record::add_word(std::string_view word) {
  if (word.ends_with(',')) word.remove_suffix(1);
  if (word.empty()) return;
  if (!opens_bracket(word) || cells_.empty() || opens_bracket(cells_.back()))
    return cells_.push_back(word);
  std::string_view& name = cells_.back();
  const bool is_in_text = !name.empty() &&
                          std::less_equal()(static_cast<const char*>(text_.data()), name.data()) &&
                          std::less()(name.data(), word.data());
  if (is_in_text && !parse_number(name)) name = {name.begin(), word.end()};
}

bool Record::assign(std::string_view text, char separator) {
  text_ = text;
  if (text.find(no_break) != std::string_view::npos) text_ = with_plain_spaces(text);
  unquoted_.clear();
  unquoted_.reserve(text_.size());  // so that it never moves under the cells
  cells_.clear();
  is_comment_ = starts_comment(trim(text_), separator);
  std::string_view rest = text_;
  if (is_comment_)
    rest = trim(rest.substr(std::min(rest.find_first_not_of("#%/ \t"), rest.size())));
  bool is_closed = true;
  while (true) {
    if (separator == ' ') rest = trim(rest);
    if (separator == ' ' && (rest.empty() || starts_comment(rest, separator))) break;
    is_closed = take_cell(rest, separator);
    if (rest.empty()) break;
    rest.remove_prefix(1);
  }
  written_width_ = cells_.size();
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  return is_closed || is_comment_;
}

bool Record::read(LineReader& lines, char separator) {
  const auto first = lines.next_filled();
  if (!first) return false;
  if (assign(*first, separator)) return true;
  constexpr int most_lines = 100;
  const uint64_t start = lines.place().line;
  std::string joined = text_;
  for (int count = 0; count < most_lines && joined.size() < LineReader::longest_line; ++count) {
    const auto line = lines.next();
    if (!line) break;
    (joined += ' ') += *line;
    if (line->find('"') != std::string_view::npos && assign(joined, separator)) return true;
  }
  lines.refuse("the quote that opens in line {} is never closed.", start);
}

}  // namespace corpuscle::io::table
