// The single words of the selection language, such as protein and helix.
#pragma once

#include <string>
#include <vector>

#include "molecule/selection.hpp"

namespace corpuscle::molecule::selection {

/// The words that start a longer form, and take no list of values.
constexpr std::string_view prefix_words =
    "not within exwithin pbwithin same withinbonds nearest ringsize maxringsize sequence";
/// The single words that no column of a file can hide.
constexpr std::string_view reserved_words =
    "all none protein nucleic backbone sidechain water waters ion ions lipid lipids hydrogen noh";

/// In lower case, with the most used first.
const std::vector<std::string>& single_words();
/// The selection that a word stands for, or nothing if in_class() gives its meaning.
std::string_view definition_of(std::string_view word);
Condition in_class(const std::string& word);

}  // namespace corpuscle::molecule::selection
