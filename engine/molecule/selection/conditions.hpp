// What each form of the selection language means.
#pragma once

#include <functional>
#include <regex>
#include <string>
#include <vector>

#include "molecule/selection.hpp"

namespace corpuscle::molecule::selection {

/// The most characters in a regular expression and in the text that it is tried on, since
/// std::regex recurses over both.
constexpr size_t longest_pattern = 1000;

template <class Test>
Mask where(const Frame& frame, Test test) {
  Mask mask(frame.count());
  for (size_t i = 0; i < mask.size(); ++i) mask[i] = test(i) ? 1 : 0;
  return mask;
}

/// Makes a condition that no frame changes keep its result, for use inside one that frames do.
Condition remembered(Condition condition);

Condition negation(Condition operand);
Condition all_of(std::vector<Condition> operands);
Condition any_of(std::vector<Condition> operands);

Condition label_matches(const std::string& attribute,
                        std::function<bool(const std::string&)> matches);
/// Compares two text attributes of each particle.
Condition labels_compare(const std::string& first, const std::string& second,
                         std::function<bool(const std::string&, const std::string&)> holds);
/// The residues of any stretch of a chain's one-letter sequence that a pattern matches.
Condition in_sequence(std::vector<std::regex> patterns);

Condition number_in(const Frame& frame, const std::string& attribute,
                    std::vector<Interval> intervals);

/// Lets kernels evaluate a condition that means an attribute in some intervals, if they can read
/// it. The intervals must rise in both of their ends.
Condition with_interval_kernel(Condition condition, const Frame& frame,
                               const std::string& attribute, std::vector<Interval> intervals);
Condition same_as(const Frame& frame, const std::string& attribute, Condition operand);

// The forms of the selection language that choose atoms by what is near them, in space or by bonds.

struct Nearness {
  double distance = 0;
  bool periodic = false;
  bool without_operand = false;
};
Condition within(Nearness nearness, Condition operand);
/// The `count` atoms outside the operand that are nearest to it, ignoring periodic images.
Condition nearest(size_t count, Condition operand);
Condition within_bonds(size_t bonds, Condition operand);
/// The operand's atoms that are in a ring of `fewest` to `most` atoms.
Condition in_rings(size_t fewest, size_t most, Condition operand);

}  // namespace corpuscle::molecule::selection
