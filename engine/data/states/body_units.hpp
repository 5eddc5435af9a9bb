// The physical units of gravitating bodies, which give G.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace corpuscle {

enum class Quantity { length, mass, speed, time };

/// The size in SI units of a unit such as "pc", "km s^-1" or "1e10 Msun", if it is known.
std::optional<double> parse_unit(Quantity quantity, std::string_view name);
/// A name that parse_unit() reads, for a size in SI units.
std::string unit_name(Quantity quantity, double size);

struct BodyUnits {
  double length = 1;  ///< in metres
  double mass = 1;    ///< in kilograms
  double speed = 1;   ///< in metres a second

  /// Empty unless all three are known.
  static std::optional<BodyUnits> named(std::string_view length, std::string_view mass,
                                        std::string_view speed);

  double gravitational_constant() const;
  /// Whether G is that of these units, within the spread of published constants.
  bool gives(double g) const;
  /// Such as "pc, Msun and km/s".
  std::string in_words() const;
  /// Such as "yr", or "pc s/km".
  std::string time_name() const;
};

}  // namespace corpuscle
