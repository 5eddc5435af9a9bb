#include "molecule/selection/parser.hpp"

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "molecule/chemistry/bonds.hpp"
#include "molecule/selection/conditions.hpp"

namespace corpuscle::molecule::selection {
namespace {

Condition parse_either(Scanner& scanner);

Condition parse_within(Scanner& scanner, const Token& word) {
  const auto distance = scanner.take_number();
  if (!distance) scanner.expected("a distance");
  if (!scanner.take("of")) scanner.expected("'of'");
  return within({*distance, word.is("pbwithin"), word.is("exwithin")}, parse_either(scanner));
}

/// withinbonds N of, nearest N to, ringsize N from, or maxringsize N from.
Condition parse_counted(Scanner& scanner, const Token& word) {
  const Token number = scanner.peek_value();
  const auto count = parse_integer(number.text);
  if (!count || *count < 0) scanner.expected("a whole number");
  scanner.skip(number);
  const char* link = word.is("withinbonds") ? "of" : word.is("nearest") ? "to" : "from";
  if (!scanner.take(link)) scanner.expected(text("'{}'", link));
  const auto size = static_cast<size_t>(*count);
  if (word.is("withinbonds")) return within_bonds(size, parse_either(scanner));
  if (word.is("nearest")) return nearest(size, parse_either(scanner));
  if (size > BondGraph::largest_ring)
    scanner.mistake(number, text("A ring may have {} atoms at most.", BondGraph::largest_ring));
  return in_rings(word.is("ringsize") ? size : 0, size, parse_either(scanner));
}

/// As in VMD, whatever follows a single word narrows it: "protein name CA".
Condition parse_single_word(Scanner& scanner, const Token& word) {
  scanner.skip(word);
  const std::string name = lower_case(word.text);
  if (name.starts_with("conformation")) scanner.note_attribute("altloc");
  Scanner inner(definition_of(name), scanner.frame(), Scanner::Definition());
  const Condition meaning = inner.at_end() ? in_class(name) : parse_either(inner);
  const Token next = scanner.peek_name();
  const bool goes_on = next.missing() ? Scanner(scanner).take("(") : !next.is("and or");
  return goes_on ? all_of({meaning, parse_either(scanner)}) : meaning;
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
  // A file's own column comes before any word that is not reserved.
  const auto attribute = scanner.attribute(word);
  const bool is_single_word = contains(single_words(), lower_case(word.text));
  if (is_single_word && (!attribute || word.is(reserved_words) || scanner.is_definition()))
    return parse_single_word(scanner, word);
  if (!attribute && word.is(prefix_words)) {
    scanner.skip(word);
    return word.is("sequence") ? parse_sequences(scanner) : parse_counted(scanner, word);
  }
  const bool is_text = attribute && labels_follow(scanner, *attribute);
  if (!is_text && scanner.comparison_follows()) return parse_comparison(scanner);
  if (scanner.take("(")) {
    Condition inner = parse_either(scanner);
    if (!scanner.take(")")) scanner.expected("'and', 'or' or a closing bracket");
    return inner;
  }
  const std::string name =
      scanner.take_attribute(text("{} {}", join(single_words(), " "), prefix_words));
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
  if (scanner.at_end())
    scanner.mistake({}, "The selection is empty. Write 'all' for every particle.");
  Condition condition = parse_either(scanner);
  if (!scanner.at_end()) scanner.expected("'and' or 'or'");
  return condition;
}

}  // namespace corpuscle::molecule::selection
