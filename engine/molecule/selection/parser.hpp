#pragma once

#include <string>
#include <vector>

#include "molecule/selection.hpp"
#include "molecule/selection/scanner.hpp"

namespace corpuscle::molecule::selection {

/// Parses a whole selection:
///
///     either    = both {"or" both}
///     both      = condition {"and" condition}
///     condition = "not" condition | ("within" | "exwithin" | "pbwithin") NUMBER "of" either
///               | "same" ATTRIBUTE "as" either | "(" either ")" | CLASS | comparison
///               | ATTRIBUTE VALUE {VALUE | "to" VALUE}
Condition parse(Scanner& scanner);

/// Parses a comparison of sums, such as `sqr(x - 5) + sqr(y) < 25`, or a chain such as `0 < z <=
/// 9`.
Condition parse_comparison(Scanner& scanner);

/// Parses a sum that is all of the text.
Formula parse_formula(Scanner& scanner);

/// Whether the attribute that comes next is meant as text. Types may have both names and numbers.
bool labels_follow(Scanner scanner, const std::string& attribute);

/// Each of these starts after its keyword.
Condition parse_labels(Scanner& scanner, const std::string& attribute);
Condition parse_numbers(Scanner& scanner, const std::string& attribute);
Condition parse_sequences(Scanner& scanner);

/// The words that start a longer form, and take no list of values.
constexpr std::string_view prefix_words =
    "not within exwithin pbwithin same withinbonds nearest ringsize maxringsize sequence";
/// The single words that no column of a file can hide.
constexpr std::string_view reserved_words =
    "all none protein nucleic backbone sidechain water waters ion ions lipid lipids hydrogen noh";

/// The words that are a selection by themselves, in lower case, with the most used first.
const std::vector<std::string>& single_words();
/// The selection that a word stands for, or nothing if in_class() gives its meaning.
std::string_view definition_of(std::string_view word);
Condition in_class(const std::string& word);

}  // namespace corpuscle::molecule::selection
