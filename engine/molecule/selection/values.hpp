// The lists of values that follow a keyword. No word in one may mean something else to its writer.
#pragma once

#include "molecule/selection.hpp"
#include "molecule/selection/scanner.hpp"

namespace corpuscle::molecule::selection {

/// Whether the attribute that comes next is meant as text. Types may have both names and numbers.
bool labels_follow(Scanner scanner, const std::string& attribute);

/// Each of these starts after its keyword.
Condition parse_labels(Scanner& scanner, const std::string& attribute);
Condition parse_numbers(Scanner& scanner, const std::string& attribute);
Condition parse_sequences(Scanner& scanner);

}  // namespace corpuscle::molecule::selection
