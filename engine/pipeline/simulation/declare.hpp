// Short ways to declare the parameters of a simulation.
#pragma once

#include "base/parameter.hpp"

namespace corpuscle::pipeline {

inline Parameter declare(Control control, std::string name, Value initial, Range allowed,
                         Range usual, std::string help, Assignment only_when = {}) {
  return {.name = std::move(name),
          .control = control,
          .initial = std::move(initial),
          .help = std::move(help),
          .allowed = allowed,
          .usual = usual,
          .only_when = std::move(only_when)};
}

/// Adds parameters under a heading.
inline void add_group(Parameters& all, const std::string& group, Parameters more,
                      Effect effect = Effect::live) {
  for (Parameter& each : more) {
    each.group = group;
    each.effect = effect;
    all.push_back(std::move(each));
  }
}

/// A list of the kind per_type, with a value for each type, or none. Throws if it has the wrong
/// size.
std::vector<double> for_each_type(const Settings& settings, const std::string& name, size_t types);
/// A matrix, row after row. If it is one number, like pairs get the parameter's default.
std::vector<double> for_each_pair(const Settings& settings, const std::string& name, size_t types);

}  // namespace corpuscle::pipeline
