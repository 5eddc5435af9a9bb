#include "base/declare.hpp"

namespace corpuscle::declare {

Parameter with(Control control, std::string name, Value initial, std::string help, Parameter rest) {
  rest.name = std::move(name);
  rest.control = control;
  rest.initial = std::move(initial);
  rest.help = std::move(help);
  return rest;
}

Parameter fraction(std::string name, double initial, std::string help, Parameter rest) {
  return number(std::move(name), initial, {0, 1}, {0, 1}, std::move(help), std::move(rest));
}

Parameter length(std::string name, double initial, Range usual, std::string help, Parameter rest) {
  rest.dimension = Dimension::length;
  return number(std::move(name), initial, {1e-9, 1e9}, usual, std::move(help), std::move(rest));
}

Parameter choice(std::string name, std::string initial, std::vector<std::string> choices,
                 std::string help, Parameter rest) {
  rest.choices = std::move(choices);
  const Control control = rest.control;
  return with(control, std::move(name), std::move(initial), std::move(help), std::move(rest));
}

Parameter automatic(Parameter parameter, double value) {
  parameter.automatic = value;
  return parameter;
}

Parameter needing(Needs needs, Parameter parameter) {
  parameter.needs = needs;
  return parameter;
}

Parameters group(const std::string& heading, Parameters members, Effect effect) {
  for (Parameter& each : members) {
    each.group = heading;
    if (effect == Effect::restart) each.effect = effect;
  }
  return members;
}

}  // namespace corpuscle::declare
