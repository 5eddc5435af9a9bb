// How parameters are declared, as in `declare::toggle("wrap", false, "Count the images too.")`.
// Each takes a name, a default and its help. `allowed` bounds a number, and `usual` gives the ends
// of its slider, if it has one. `rest` holds any fields for which there is no argument.
#pragma once

#include "base/parameter.hpp"

namespace corpuscle::declare {

Parameter with(Control control, std::string name, Value initial, std::string help, Parameter rest);

/// Declares the parameters of one Control, whose values are of the type T.
template <class T>
struct Declarer {
  Control control;

  Parameter operator()(std::string name, T initial, std::string help, Parameter rest = {}) const {
    return with(control, std::move(name), std::move(initial), std::move(help), std::move(rest));
  }
  Parameter operator()(std::string name, T initial, Range allowed, Range usual, std::string help,
                       Parameter rest = {}) const {
    rest.allowed = allowed;
    rest.usual = usual;
    return (*this)(std::move(name), std::move(initial), std::move(help), std::move(rest));
  }
};

constexpr Declarer<bool> toggle{Control::toggle};
constexpr Declarer<int64_t> integer{Control::integer};
constexpr Declarer<double> number{Control::number};
constexpr Declarer<std::string> colour{Control::colour};
constexpr Declarer<std::string> text{Control::text};
constexpr Declarer<std::string> selection{Control::selection};
constexpr Declarer<std::string> matrix{Control::matrix};
constexpr Declarer<std::vector<double>> vector{Control::vector};
constexpr Declarer<std::vector<double>> box{Control::box};
constexpr Declarer<std::vector<double>> per_type{Control::per_type};
constexpr Declarer<std::vector<std::string>> words{Control::words};
constexpr Declarer<std::vector<std::string>> paths{Control::paths};

/// A number from 0 to 1.
Parameter fraction(std::string name, double initial, std::string help, Parameter rest = {});
/// A positive length. `initial` and `usual` are multiples of the source's typical spacing.
Parameter length(std::string name, double initial, Range usual, std::string help,
                 Parameter rest = {});
/// One of `choices`. With Control::attribute or Control::preset in `rest`, a column's name or a
/// file's path is allowed too.
Parameter choice(std::string name, std::string initial, std::vector<std::string> choices,
                 std::string help, Parameter rest = {});

/// Marks the number by which a parameter is left to the program. It may also be typed as auto.
Parameter automatic(Parameter parameter, double value = 0);
Parameter needing(Needs needs, Parameter parameter);

/// Puts parameters under a heading. With Effect::restart, a change to any opens the source again.
Parameters group(const std::string& heading, Parameters members, Effect effect = Effect::live);

}  // namespace corpuscle::declare
