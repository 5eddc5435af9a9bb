#pragma once

#include <string>
#include <vector>

#include "data/frame.hpp"

namespace corpuscle::molecule {

struct Completion {
  size_t start = 0;  ///< of the word that is being typed
  std::vector<std::string> words;
};

/// What could finish the last word of a selection: keywords and columns, or after a column of text
/// its values.
Completion complete_selection(std::string_view typed, const Frame& frame);

}  // namespace corpuscle::molecule
