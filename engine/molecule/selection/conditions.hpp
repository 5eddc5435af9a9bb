// What each form of the selection language means.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "molecule/selection.hpp"

namespace corpuscle::selection {

constexpr std::string_view class_names =
    "all none protein nucleic backbone sidechain water waters ion ions lipid lipids hydrogen noh";

Condition in_class(const std::string& name);
Condition negation(Condition operand);
Condition all_of(std::vector<Condition> operands);
Condition any_of(std::vector<Condition> operands);

Condition label_matches(const std::string& attribute,
                        std::function<bool(const std::string&)> matches);

/// Both ends are included.
struct Interval {
  double low;
  double high;
};
Condition number_in(const Frame& frame, const std::string& attribute,
                    std::vector<Interval> intervals);

struct Nearness {
  double distance = 0;
  bool periodic = false;
  bool without_operand = false;
};
Condition within(Nearness nearness, Condition operand);
Condition same_as(const Frame& frame, const std::string& attribute, Condition operand);

/// A number as it would be had a file held it. Columns are floats, so that `occupancy 0.1` and
/// `charge <= -0.3` must compare with the float nearest to what was typed. Whole numbers stay.
double as_stored(double number);

}  // namespace corpuscle::selection
