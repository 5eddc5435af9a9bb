#include "molecule/selection/scanner.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "molecule/selection.hpp"

namespace corpuscle::molecule::selection {
namespace {

constexpr int deepest_nesting = 200;

bool is_name_character(char c) {
  return is_letter(c) || is_digit(c) || c == '_';
}
bool is_quote(char c) {
  return c == '"' || c == '\'';
}
bool ends_value(char c) {
  return is_space(c) || std::string_view("(){}&|").find(c) != std::string_view::npos;
}
/// Braces are brackets too.
char as_round(char c) {
  return c == '{' ? '(' : c == '}' ? ')' : c;
}

}  // namespace

std::vector<std::string> keywords_of(const Frame& frame) {
  std::vector<std::string> names = text_attributes(frame);
  for (const auto& more :
       {number_attributes(frame), split(derived_numbers, ' '), split(derived_texts, ' ')})
    names.insert(names.end(), more.begin(), more.end());
  return names;
}

bool Token::is(std::string_view words) const {
  return quote == 0 && is_one_of(lower_case(text), words);
}

Scanner::Scanner(std::string_view expression, const Frame& frame)
    : expression_(expression),
      frame_(frame),
      attributes_(std::make_shared<const std::vector<std::string>>(keywords_of(frame))) {}

void Scanner::skip_space() {
  while (at_ < expression_.size() && is_space(expression_[at_])) ++at_;
}

bool Scanner::at_end() {
  skip_space();
  return at_ == expression_.size();
}

Token Scanner::peek_value() {
  if (!at_end() && is_quote(expression_[at_])) {
    const size_t close = expression_.find(expression_[at_], at_ + 1);
    if (close == std::string_view::npos) mistake({"", at_, at_ + 1}, "This quote is never closed.");
    return {expression_.substr(at_ + 1, close - at_ - 1), at_, close + 1, expression_[at_]};
  }
  size_t end = at_;
  while (end < expression_.size() && !ends_value(expression_[end])) ++end;
  return {expression_.substr(at_, end - at_), at_, end};
}

Token Scanner::peek_name() {
  skip_space();
  size_t end = at_;
  while (end < expression_.size() && is_name_character(expression_[end])) ++end;
  return {expression_.substr(at_, end - at_), at_, end};
}

bool Scanner::take(std::string_view word_or_sign) {
  skip_space();
  const bool found = is_letter(word_or_sign[0]) ? peek_name().is(word_or_sign)
                     : word_or_sign.size() == 1
                         ? !at_end() && as_round(expression_[at_]) == word_or_sign[0]
                         : expression_.substr(at_).starts_with(word_or_sign);
  if (found) at_ += word_or_sign.size();
  return found;
}

std::optional<double> Scanner::take_number() {
  if (at_end() || (!is_digit(expression_[at_]) && expression_[at_] != '.')) return std::nullopt;
  double value = 0;
  const char* first = expression_.data() + at_;
  const auto [last, error] = std::from_chars(first, first + (expression_.size() - at_), value);
  if (error != std::errc{}) return std::nullopt;
  at_ += last - first;
  return value;
}

bool Scanner::comparison_follows() const {
  int depth = 0;
  for (size_t i = at_; i < expression_.size() && depth >= 0;) {
    const char c = as_round(expression_[i]);
    size_t next = i + 1;
    if (is_name_character(c)) {
      while (next < expression_.size() &&
             (is_name_character(expression_[next]) || expression_[next] == '\'')) {
        ++next;
      }
      const Token word{expression_.substr(i, next - i)};
      if (word.is("and or of as from")) return false;
      if (depth == 0 && is_one_of(word.text, comparison_words)) return true;
    } else if (is_quote(c)) {
      next = std::min(expression_.find(c, next), expression_.size()) + 1;
    } else if (c == '&' || c == '|') {
      return false;
    } else if (depth == 0 && (c == '<' || c == '>' || c == '=')) {
      return true;
    }
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    i = next;
  }
  return false;
}

std::optional<std::string> Scanner::attribute(const Token& token) const {
  constexpr std::pair<std::string_view, std::string_view> aliases[] = {
      {"segid", "segname"}, {"species", "element"}, {"vx", "velo_x"},   {"vy", "velo_y"},
      {"vz", "velo_z"},     {"fx", "forces_x"},     {"fy", "forces_y"}, {"fz", "forces_z"}};
  const auto exists = [&](std::string_view name) { return contains(*attributes_, name); };
  if (token.quote != 0) return std::nullopt;
  if (exists(token.text)) return std::string(token.text);
  std::string name = lower_case(token.text);
  if (exists(name)) return name;
  for (const auto& [alias, meaning] : aliases) {
    if (name == alias) name = meaning;
  }
  return exists(name) ? std::optional(name) : std::nullopt;
}

std::string Scanner::take_attribute(std::string_view other_words) {
  const Token token = peek_name();
  if (token.missing() || token.is("and or to of as")) expected("a keyword, such as name or resid");
  const auto name = attribute(token);
  if (!name) {
    if (token.is("beta occupancy charge vx vy vz fx fy fz user user2 user3 user4 ufx ufy ufz"))
      mistake(token, text("This input has no {}.", token.text));
    const std::string_view stem = token.text.substr(0, token.text.size() - 1);
    if (is_digit(token.text.back()) && is_one_of(stem, "vol interpvol volindex"))
      mistake(token,
              "A selection cannot read the values of a map, because a map is a source of its own.");
    std::vector<std::string> words = split(other_words, ' ');
    words.insert(words.end(), attributes_->begin(), attributes_->end());
    mistake(token, text("{} is not a keyword or a column.{}", excerpt(token.text),
                        suggestion(token.text, words)));
  }
  skip(token);
  note_attribute(*name);
  return *name;
}

void Scanner::mistake(const Token& token, std::string cause) const {
  throw SelectionError(expression_, token.start, token.end - token.start, std::move(cause));
}

void Scanner::expected(std::string_view what) {
  if (at_end()) mistake({"", at_, at_}, text("The selection ends where {} should follow.", what));
  Token next = peek_value();
  if (next.missing()) next = {expression_.substr(at_, 1), at_, at_ + 1};
  mistake(next, text("Expected {}, but found {}.", what, excerpt(next.text)));
}

Scanner::Level::Level(Scanner& scanner) : scanner_(scanner) {
  if (++scanner.depth_ > deepest_nesting) {
    scanner.mistake(scanner.peek_value(),
                    text("The selection nests deeper than {} levels.", deepest_nesting));
  }
}

}  // namespace corpuscle::molecule::selection
