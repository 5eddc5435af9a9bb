#pragma once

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

}  // namespace corpuscle::molecule::selection
