// The parameter file of Gasoline or ChaNGa, which states what a tipsy snapshot cannot.
#pragma once

#include <map>
#include <string>

#include "data/states/bodies.hpp"

namespace corpuscle::io {

class TipsyParameters {
 public:
  /// For run.00100 or run.tipsy, it reads run.param if that exists.
  explicit TipsyParameters(const std::string& snapshot);

  const std::string& path() const { return path_; }
  /// Sets the box, whether it expands, and the units, as far as they are stated.
  void describe(Bodies& bodies) const;
  /// The internal energy for each unit of temperature.
  double specific_heat() const;
  /// Whether specific_heat() rests on the file, and not on a gas constant of 1.
  bool states_gas_constant() const { return units() || numbers_.contains("dGasConst"); }

 private:
  double number(std::string_view name, double otherwise) const;
  std::optional<BodyUnits> units() const;

  std::string path_;
  std::map<std::string, double, std::less<>> numbers_;
};

}  // namespace corpuscle::io
