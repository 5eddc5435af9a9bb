#include "molecule/selection/parser.hpp"

#include <algorithm>
#include <regex>
#include <set>

#include "core/strings.hpp"
#include "molecule/attributes.hpp"
#include "molecule/selection/arithmetic.hpp"
#include "molecule/selection/conditions.hpp"

namespace corpuscle::selection {
namespace {

constexpr std::string_view prefix_words = "not within exwithin pbwithin same";
constexpr size_t longest_pattern = 1000;  // std::regex recurses over its pattern and its text

Condition parse_either(Scanner& scanner);

/// The next value of a list, unless the list has ended.
std::optional<Token> take_value(Scanner& scanner, bool is_first) {
  const Token token = scanner.peek_value();
  // The first may be a residue named AND or OR.
  const bool is_operator =
      token.is("and or to") && (!is_first || lower_case(token.text) == token.text);
  if (token.missing() || is_operator) {
    if (is_first) scanner.expected("a value");
    return std::nullopt;
  }
  if (token.quote == 0) {
    // Taken as values, these would silently match nothing.
    const bool is_keyword =
        token.text.size() > 2 && lower_case(token.text) == token.text &&
        (token.is(prefix_words) || token.is(class_names) || scanner.attribute(token));
    if (is_keyword && !is_first) {
      scanner.mistake(token, text("Put 'and' or 'or' before {}.", excerpt(token.text)));
    }
    if (token.text.find(',') != std::string_view::npos) {
      scanner.mistake(token, "Separate values with spaces, and write decimals with a point.");
    }
  }
  scanner.skip(token);
  return token;
}

std::regex compile_pattern(const Scanner& scanner, const Token& token) {
  if (token.text.size() > longest_pattern) {
    scanner.mistake(token,
                    text("A regular expression may have {} characters at most.", longest_pattern));
  }
  try {
    return std::regex(token.text.begin(), token.text.end());
  } catch (const std::regex_error&) {
    scanner.mistake(token, "This is not a regular expression. Single quotes hold plain text.");
  }
}

Condition parse_labels(Scanner& scanner, const std::string& attribute) {
  const bool negated = scanner.take("!=");
  if (!negated && !scanner.take("==") && !scanner.take("=~")) scanner.take("=");
  std::set<std::string, std::less<>> words;
  std::vector<std::pair<std::string, std::string>> ranges;
  std::vector<std::regex> patterns;
  for (bool is_first = true; const auto token = take_value(scanner, is_first); is_first = false) {
    if (token->quote == 0 && token->text.find_first_of("<>=") != std::string_view::npos) {
      scanner.mistake(*token, text("{} is text, so it has no place in arithmetic.", attribute));
    }
    if (token->quote == '"') {
      patterns.push_back(compile_pattern(scanner, *token));
    } else if (scanner.peek_value().is("to") && scanner.take("to")) {
      ranges.emplace_back(token->text, take_value(scanner, true)->text);
    } else {
      words.emplace(token->text);
    }
  }
  const Condition condition = label_matches(attribute, [=](const std::string& label) {
    return words.contains(label) ||
           std::ranges::any_of(
               ranges,
               [&](const auto& range) { return range.first <= label && label <= range.second; }) ||
           (label.size() <= longest_pattern &&
            std::ranges::any_of(
                patterns, [&](const std::regex& each) { return std::regex_match(label, each); }));
  });
  return negated ? negation(condition) : condition;
}

double to_number(const Scanner& scanner, const Token& token) {
  if (const auto number = parse_number(token.text)) return *number;
  const bool looks_like_range = token.text.find_first_of("-:", 1) != std::string_view::npos;
  scanner.mistake(token, text("{} is not a number.{}", excerpt(token.text),
                              looks_like_range ? " Write a range as 1 to 5." : ""));
}

Condition parse_numbers(Scanner& scanner, const std::string& attribute) {
  std::vector<Interval> intervals;
  while (const auto token = take_value(scanner, intervals.empty())) {
    Interval interval{to_number(scanner, *token), to_number(scanner, *token)};
    if (scanner.take("to")) {
      const Token last = *take_value(scanner, true);
      interval.high = to_number(scanner, last);
      if (interval.high < interval.low) scanner.mistake(last, "A range must run from low to high.");
    }
    intervals.push_back(interval);
  }
  return number_in(scanner.frame(), attribute, std::move(intervals));
}

Condition parse_within(Scanner& scanner, const Token& word) {
  const auto distance = scanner.take_number();
  if (!distance) scanner.expected("a distance");
  if (!scanner.take("of")) scanner.expected("'of'");
  return within({*distance, word.is("pbwithin"), word.is("exwithin")}, parse_either(scanner));
}

Condition parse_condition(Scanner& scanner) {
  const Scanner::Level level(scanner);
  if (scanner.take("not") || scanner.take("!")) return negation(parse_condition(scanner));
  const Token word = scanner.peek_name();
  if (word.is("within exwithin pbwithin")) {
    scanner.skip(word);
    return parse_within(scanner, word);
  }
  if (scanner.take("same")) {
    const std::string attribute = scanner.take_attribute();
    if (!scanner.take("as")) scanner.expected("'as'");
    return same_as(scanner.frame(), attribute, parse_either(scanner));
  }
  if (word.is(class_names)) {
    scanner.skip(word);
    return in_class(lower_case(word.text));
  }
  const auto attribute = scanner.attribute(word);
  const bool is_text = attribute && find_text(scanner.frame(), *attribute) != nullptr;
  if (!is_text && scanner.comparison_follows()) return parse_comparison(scanner);
  if (scanner.take("(")) {
    Condition inner = parse_either(scanner);
    if (!scanner.take(")")) scanner.expected("'and', 'or' or a closing bracket");
    return inner;
  }
  const std::string name = scanner.take_attribute(text("{} {}", class_names, prefix_words));
  return is_text ? parse_labels(scanner, name) : parse_numbers(scanner, name);
}

Condition parse_both(Scanner& scanner) {
  std::vector<Condition> operands{parse_condition(scanner)};
  while (scanner.take("and") || scanner.take("&&")) operands.push_back(parse_condition(scanner));
  return all_of(std::move(operands));
}

Condition parse_either(Scanner& scanner) {
  std::vector<Condition> operands{parse_both(scanner)};
  while (scanner.take("or") || scanner.take("||")) operands.push_back(parse_both(scanner));
  return any_of(std::move(operands));
}

}  // namespace

Condition parse(Scanner& scanner) {
  if (scanner.at_end()) scanner.mistake({}, "It is empty. Write 'all' for every particle.");
  Condition condition = parse_either(scanner);
  if (!scanner.at_end()) scanner.expected("'and' or 'or'");
  return condition;
}

}  // namespace corpuscle::selection
