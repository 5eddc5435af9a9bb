#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "molecule/selection/conditions.hpp"
#include "molecule/selection/parser.hpp"

namespace corpuscle::molecule::selection {
namespace {

using Labels = std::vector<std::string>;

/// Every value that a text attribute can have, found without a search of the frame.
Labels labels_of(const Frame& frame, const std::string& attribute) {
  if (const auto* found = find_in(frame.topology->texts, attribute)) return found->labels();
  return split(attribute == "structure"     ? "H G I E B T C"
               : attribute == "residuetype" ? "protein nucleic waters nothing"
                                            : "proteinback nucleicback hydrogen normal",
               ' ');
}

bool is_label(const Labels& labels, std::string_view word) {
  return std::ranges::find(labels, word) != labels.end();
}

/// Whether it is a nucleotide's atom in the old spelling, such as C4*, and cannot be a pattern.
bool has_star_for_prime(const Labels& labels, std::string_view word) {
  const std::string stem(word.substr(0, word.size() - 1));
  return word.size() == 3 && is_letter(word[0]) && is_digit(word[1]) && word[2] == '*' &&
         (is_label(labels, stem + '\'') ||
          std::ranges::none_of(labels,
                               [&](const std::string& each) { return each.starts_with(stem); }));
}

/// Refuses a word that no particle has and that reads as something other than a value, since it
/// would match nothing, and leave the rest of the list to mean something else.
void check_value(const Scanner& scanner, const Token& token, const Labels& labels, bool is_first) {
  const std::string_view word = token.text;
  if (token.quote != 0 || is_label(labels, word)) return;
  const bool is_lower_case = lower_case(word) == word;
  if (token.is("not except excluding without minus but xor") ||
      (is_lower_case && token.is("ne eq lt le gt ge like")) || word.starts_with('!'))
    scanner.mistake(token, text("{} cannot be used as a value here. To leave values out, write "
                                "'not' before the keyword.",
                                excerpt(word)));
  if (!is_first && word.size() > 2 && is_lower_case &&
      (token.is(prefix_words) || contains(single_words(), word) || scanner.attribute(token)))
    scanner.mistake(token, text("Put 'and' or 'or' before {}.", excerpt(word)));
  if (word.find_first_of(",;") != std::string_view::npos)
    scanner.mistake(token, "Separate values with spaces, and write decimals with a point.");
  if (word.find_first_of("*?[]^\\") != std::string_view::npos && !has_star_for_prime(labels, word))
    scanner.mistake(
        token,
        R"(A pattern is a regular expression in double quotes, such as "C.*". Single quotes hold plain text.)");
  if (word.starts_with('$') || word.starts_with('@'))
    scanner.mistake(token, "Selections have no variables or macros. Write the text in full.");
  if (word.starts_with("\u201C") || word.starts_with("\u2018") || word.starts_with('`'))
    scanner.mistake(token, "Selections need straight quotes (' or \"). Type these quotes again.");
}

/// The next value of a list, unless the list has ended.
std::optional<Token> take_value(Scanner& scanner, bool is_first, const Labels& labels = {}) {
  const Token token = scanner.peek_value();
  // The first may be a residue named AND or OR.
  const bool is_operator =
      token.is("and or to ...") && (!is_first || lower_case(token.text) == token.text);
  if (token.missing() || is_operator) {
    if (is_first) scanner.expected("a value");
    return std::nullopt;
  }
  check_value(scanner, token, labels, is_first);
  scanner.skip(token);
  return token;
}

bool take_to(Scanner& scanner) {
  const Token token = scanner.peek_value();
  if (token.is("to ...")) scanner.skip(token);
  return token.is("to ...");
}

std::regex compile_pattern(const Scanner& scanner, const Token& token) {
  if (token.text.size() > longest_pattern) {
    scanner.mistake(token,
                    text("A regular expression may have {} characters at most.", longest_pattern));
  }
  try {
    return std::regex(token.text.begin(), token.text.end());
  } catch (const std::regex_error&) {
    scanner.mistake(token,
                    "This is not a regular expression, as text in double quotes must be. For plain "
                    "text, use single quotes.");
  }
}

std::span<const Category> categories_of(const Frame& frame, const std::string& attribute) {
  const NumberColumn* column = frame.column(attribute);
  return column != nullptr ? column->categories : std::span<const Category>();
}

double to_number(const Scanner& scanner, const Token& token, std::span<const Category> categories) {
  if (const auto number = parse_number(token.text)) return *number;
  std::vector<std::string> names;
  for (const Category& each : categories) {
    if (same_ignoring_case(each.name, token.text)) return static_cast<double>(names.size());
    names.emplace_back(each.name);
  }
  if (!names.empty())
    scanner.mistake(
        token, text("This is not a value of this column. Its values are {}.", join(names, " ")));
  const bool looks_like_range = token.text.find_first_of("-:", 1) != std::string_view::npos;
  scanner.mistake(token, text("{} is not a number.{}", excerpt(token.text),
                              looks_like_range ? " Write a range as 1 to 5." : ""));
}

/// Takes the rest of a number or a range, whose first token has been taken.
Interval take_interval(Scanner& scanner, const Token& first,
                       std::span<const Category> categories = {}) {
  Interval interval{to_number(scanner, first, categories), to_number(scanner, first, categories)};
  if (!take_to(scanner)) return interval;
  const Token last = take_value(scanner, true).value();
  interval.high = to_number(scanner, last, categories);
  if (interval.high < interval.low) scanner.mistake(last, "A range must run from low to high.");
  return interval;
}

/// The sign or the word that compares text, as its word, or nothing. NE is an atom's name.
std::string take_relation(Scanner& scanner) {
  if (scanner.take("!=")) return "ne";
  if (scanner.take("=~")) return "matches";
  if (scanner.take("==") || scanner.take("=")) return "eq";
  const Token token = scanner.peek_value();
  if (token.quote != 0 || !is_one_of(token.text, comparison_words)) return "";
  scanner.skip(token);
  return std::string(token.text);
}

bool holds(const std::string& relation, const std::string& left, const std::string& right) {
  return is_one_of(relation, left < right ? "lt le ne" : left == right ? "le eq ge" : "gt ge ne");
}

Condition parse_list(Scanner& scanner, const std::string& attribute, const Labels& labels,
                     bool are_patterns) {
  std::set<std::string, std::less<>> words;
  std::vector<std::pair<std::string, std::string>> ranges;
  std::vector<std::regex> patterns;
  std::vector<Interval> numbers;
  const bool has_numbers =
      find_text(scanner.frame(), attribute) == nullptr && is_one_of(attribute, "type structure");
  for (bool is_first = true; const auto token = take_value(scanner, is_first, labels);
       is_first = false) {
    const bool is_new = token->quote == 0 && !is_label(labels, token->text);
    if (is_new && token->text.find_first_of("<>=") != std::string_view::npos)
      scanner.mistake(*token, text("{} is text, so it cannot be used in arithmetic.", attribute));
    if (token->quote == '"' || are_patterns) {
      patterns.push_back(compile_pattern(scanner, *token));
    } else if (is_new && has_numbers && parse_number(token->text)) {
      numbers.push_back(take_interval(scanner, *token));
    } else if (take_to(scanner)) {
      ranges.emplace_back(token->text, take_value(scanner, true, labels).value().text);
    } else if (is_new && !scanner.frame().topology->texts.contains(attribute)) {
      scanner.mistake(*token, text("The values of {} are {}.", attribute, join(labels, " ")));
    } else {
      words.emplace(token->text);
    }
  }
  const Condition named = label_matches(attribute, [=](const std::string& label) {
    return words.contains(label) ||
           std::ranges::any_of(
               ranges,
               [&](const auto& range) { return range.first <= label && label <= range.second; }) ||
           (label.size() <= longest_pattern &&
            std::ranges::any_of(
                patterns, [&](const std::regex& each) { return std::regex_match(label, each); }));
  });
  return numbers.empty()
             ? named
             : any_of({named, number_in(scanner.frame(), attribute, std::move(numbers))});
}

bool has_labels(const Frame& frame, const std::string& attribute) {
  return frame.topology->texts.contains(attribute) || is_one_of(attribute, derived_texts);
}

}  // namespace

bool labels_follow(Scanner scanner, const std::string& attribute) {
  if (!has_labels(scanner.frame(), attribute)) return false;
  // A crystal's structure hides DSSP's, except from the words that stand for that, such as helix.
  if (!categories_of(scanner.frame(), attribute).empty()) return scanner.is_definition();
  if (find_text(scanner.frame(), attribute) != nullptr || !is_one_of(attribute, "type structure"))
    return scanner.frame().column(attribute) == nullptr;
  const Labels labels = labels_of(scanner.frame(), attribute);
  scanner.skip(scanner.peek_name());
  take_relation(scanner);
  for (Token token = scanner.peek_value(); !token.missing() && !token.is("and or");
       token = scanner.peek_value()) {
    if (token.quote != 0 || is_label(labels, token.text)) return true;
    if (!parse_number(token.text) && !token.is("to ..."))
      return is_letter(token.text[0]) && !scanner.attribute(token) && labels != Labels{""};
    scanner.skip(token);
  }
  return false;
}

Condition parse_labels(Scanner& scanner, const std::string& attribute) {
  const Labels labels = labels_of(scanner.frame(), attribute);
  const std::string relation = take_relation(scanner);
  const Token next = scanner.peek_value();
  const auto other = scanner.attribute(next);
  if (!relation.empty() && relation != "matches" && other == next.text &&
      has_labels(scanner.frame(), *other) && !is_label(labels, next.text)) {
    scanner.skip(next);
    return labels_compare(attribute, *other,
                          [relation](const std::string& left, const std::string& right) {
                            return holds(relation, left, right);
                          });
  }
  if (is_one_of(relation, "lt le gt ge")) {
    const std::string bound(take_value(scanner, true, labels).value().text);
    return label_matches(attribute,
                         [=](const std::string& label) { return holds(relation, label, bound); });
  }
  const Condition listed = parse_list(scanner, attribute, labels, relation == "matches");
  return relation == "ne" ? negation(listed) : listed;
}

Condition parse_numbers(Scanner& scanner, const std::string& attribute) {
  std::vector<Interval> intervals;
  const std::span<const Category> categories = categories_of(scanner.frame(), attribute);
  const Labels names =
      mapped(categories, [](const Category& each) { return std::string(each.name); });
  while (const auto token = take_value(scanner, intervals.empty(), names))
    intervals.push_back(take_interval(scanner, *token, categories));
  return number_in(scanner.frame(), attribute, std::move(intervals));
}

Condition parse_sequences(Scanner& scanner) {
  std::vector<std::regex> patterns;
  while (const auto token = take_value(scanner, patterns.empty())) {
    if (token->quote != '"' &&
        !std::ranges::all_of(token->text, [](char c) { return c >= 'A' && c <= 'Z'; }))
      scanner.mistake(*token,
                      "Write a sequence as one-letter codes in capital letters, or as a regular "
                      "expression in double quotes.");
    patterns.push_back(compile_pattern(scanner, *token));
  }
  return in_sequence(std::move(patterns));
}

}  // namespace corpuscle::molecule::selection
