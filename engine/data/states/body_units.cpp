#include "data/states/body_units.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace corpuscle {
namespace {

// CODATA 2018, the IAU's resolutions of 2012 and 2015, and the Julian year.
constexpr double si_g = 6.6743e-11;
constexpr double au = 149'597'870'700;
constexpr double parsec = 3.0856775814913673e16;
constexpr double year = 365.25 * 86'400;
constexpr double solar_mass = 1.32712440018e20 / si_g;

struct Unit {
  Quantity quantity;
  std::string_view name;
  double size;
  std::string_view spellings;  ///< in lower case, without spaces or underscores
};

constexpr std::array units{
    Unit{Quantity::length, "cm", 0.01, "cm"},
    Unit{Quantity::length, "m", 1, "m metre metres meter meters"},
    Unit{Quantity::length, "km", 1000, "km"},
    Unit{Quantity::length, "Rsun", 6.957e8, "rsun rsol solrad r☉ r⊙"},
    Unit{Quantity::length, "au", au, "au"},
    Unit{Quantity::length, "ly", 299'792'458 * year, "ly lyr"},
    Unit{Quantity::length, "pc", parsec, "pc parsec parsecs"},
    Unit{Quantity::length, "kpc", 1e3 * parsec, "kpc"},
    Unit{Quantity::length, "Mpc", 1e6 * parsec, "mpc"},
    Unit{Quantity::mass, "g", 0.001, "g"},
    Unit{Quantity::mass, "kg", 1, "kg"},
    Unit{Quantity::mass, "Mearth", 3.986004e14 / si_g, "mearth earthmass earthmasses m⊕"},
    Unit{Quantity::mass, "Mjup", 1.2668653e17 / si_g, "mjup mjupiter jupitermass jupitermasses"},
    Unit{Quantity::mass, "Msun", solar_mass,
         "msun msol msolar solmass solarmass solarmasses modot m☉ m⊙"},
    Unit{Quantity::time, "s", 1, "s sec"},
    Unit{Quantity::time, "h", 3600, "h hr hour"},
    Unit{Quantity::time, "day", 86'400, "d day days"},
    Unit{Quantity::time, "yr", year, "yr year years a"},
    Unit{Quantity::time, "kyr", 1e3 * year, "kyr"},
    Unit{Quantity::time, "Myr", 1e6 * year, "myr"},
    Unit{Quantity::time, "Gyr", 1e9 * year, "gyr"}};

/// Programs round their constants differently.
bool are_alike(double a, double b) {
  return std::abs(a / b - 1) < 2e-3;
}

std::optional<double> size_of(Quantity quantity, std::string_view spelling) {
  if (quantity != Quantity::speed) {
    const auto* found = std::ranges::find_if(units, [&](const Unit& unit) {
      return unit.quantity == quantity && is_one_of(spelling, unit.spellings);
    });
    return found == units.end() ? std::nullopt : std::optional(found->size);
  }
  bool is_ratio = spelling.find('/') != std::string_view::npos;
  for (const std::string_view inverse : {"^-1", "-1", "⁻¹"}) {
    if (!spelling.ends_with(inverse)) continue;
    spelling.remove_suffix(inverse.size());
    is_ratio = true;
  }
  for (size_t cut = 1; is_ratio && cut < spelling.size(); ++cut) {
    const auto distance = size_of(Quantity::length, spelling.substr(0, cut));
    const bool has_mark = spelling[cut] == '/' || spelling[cut] == '.';
    const auto duration = size_of(Quantity::time, spelling.substr(has_mark ? cut + 1 : cut));
    if (distance && duration) return *distance / *duration;
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> parse_unit(Quantity quantity, std::string_view name) {
  constexpr size_t longest_name = 64;
  if (name.size() > longest_name) return std::nullopt;
  std::string spelling = lower_case(name);
  std::erase_if(spelling, [](char c) {
    return is_space(c) || std::string_view("_*{}$\\").find(c) != std::string_view::npos;
  });
  if (spelling.starts_with("10^")) spelling.replace(0, 3, "1e");
  if (name.find("mpc") != std::string_view::npos) return std::nullopt;  // milli or mega
  for (size_t digits = 0; digits < spelling.size(); ++digits) {
    const auto factor = digits == 0 ? 1 : parse_number(spelling.substr(0, digits));
    if (!factor || *factor <= 0) continue;
    if (const auto size = size_of(quantity, spelling.substr(digits))) return *factor * *size;
  }
  return std::nullopt;
}

std::string unit_name(Quantity quantity, double size) {
  if (quantity == Quantity::speed) {
    for (const char* name : {"cm/s", "m/s", "km/s", "km/h", "km/day", "au/day", "au/yr", "pc/Myr",
                             "kpc/Myr", "kpc/Gyr"}) {
      if (are_alike(size, parse_unit(Quantity::speed, name).value())) return name;
    }
    return text("{:.9g} m/s", size);
  }
  const Unit* nearest = nullptr;
  for (const Unit& unit : units) {
    if (unit.quantity != quantity) continue;
    if (are_alike(size, unit.size)) return std::string(unit.name);
    if (nearest == nullptr || unit.size < size) nearest = &unit;
  }
  const double power = std::round(std::log10(size / nearest->size));
  return are_alike(size, nearest->size * std::pow(10, power))
             ? text("1e{} {}", power, nearest->name)
             : text("{:.6g} {}", size / nearest->size, nearest->name);
}

std::optional<BodyUnits> BodyUnits::named(std::string_view length, std::string_view mass,
                                          std::string_view speed) {
  const auto metres = parse_unit(Quantity::length, length);
  const auto kilograms = parse_unit(Quantity::mass, mass);
  const auto metres_a_second = parse_unit(Quantity::speed, speed);
  if (!metres || !kilograms || !metres_a_second) return std::nullopt;
  return BodyUnits{*metres, *kilograms, *metres_a_second};
}

double BodyUnits::gravitational_constant() const {
  return si_g * mass / (length * speed * speed);
}

bool BodyUnits::gives(double g) const {
  return are_alike(g, gravitational_constant());
}

std::string BodyUnits::in_words() const {
  return text("{}, {} and {}", unit_name(Quantity::length, length), unit_name(Quantity::mass, mass),
              unit_name(Quantity::speed, speed));
}

std::string BodyUnits::time_name() const {
  return are_alike(speed, 1000) && length > 1e-3 * parsec
             ? unit_name(Quantity::length, length) + " s/km"
             : unit_name(Quantity::time, length / speed);
}

}  // namespace corpuscle
