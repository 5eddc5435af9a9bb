#include "io/units.hpp"

#include <glm/vec4.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/strings.hpp"

namespace corpuscle::io {
namespace {

// CODATA 2018
constexpr double avogadro = 6.02214076e23;
constexpr double elementary_charge = 1.602176634e-19;

/// A size in SI units, with the powers of length, time, mass and charge. A mole is a number.
struct Unit {
  double size = 1;
  glm::ivec4 powers{0};

  void multiply(const Unit& other, int power) {
    size *= std::pow(other.size, power);
    powers += power * other.powers;
  }
};

constexpr glm::ivec4 length(1, 0, 0, 0);
constexpr glm::ivec4 duration(0, 1, 0, 0);
constexpr glm::ivec4 mass(0, 0, 1, 0);
constexpr glm::ivec4 charge(0, 0, 0, 1);
constexpr glm::ivec4 force(1, -2, 1, 0);
constexpr glm::ivec4 energy(2, -2, 1, 0);

/// Both kinds of spelling may follow a prefix. Names are in lower case, and may take a plural's s.
struct NamedUnit {
  std::string_view symbols;
  std::string_view names;
  Unit unit;
};

constexpr NamedUnit named_units[] = {
    {"m", "metre meter", {1, length}},
    {"A \u00C5 \u212B AA", "a å ang angstrom ångström ångstrom Ångström Ångstrom", {1e-10, length}},
    {"a0", "bohr", {1e-10 * angstroms_per_bohr, length}},
    {"s", "sec second", {1, duration}},
    {"min", "minute", {60, duration}},
    {"h", "hour", {3600, duration}},
    {"d", "day", {86400, duration}},
    {"AKMA", "akma", {1e-12 * picoseconds_per_akma, duration}},
    {"", "atomictimeunit", {1.03275e-15, duration}},  // as LAMMPS defines it
    {"g", "gram", {1e-3, mass}},
    {"u Da", "amu dalton", {1e-3 / avogadro, mass}},
    {"C", "coulomb", {1, charge}},
    {"e", "", {elementary_charge, charge}},
    {"", "statcoulomb", {1 / 2997924580.0, charge}},
    {"N", "newton", {1, force}},
    {"dyn", "dyne", {1e-5, force}},
    {"J", "joule", {1, energy}},
    {"cal", "calorie", {4.184, energy}},
    {"erg", "erg", {1e-7, energy}},
    {"eV", "electronvolt", {elementary_charge, energy}},
    {"Ha Eh", "hartree", {4.3597447222071e-18, energy}},
    {"Ry", "rydberg", {2.1798723611035e-18, energy}},
    {"mol", "mole", {avogadro}}};

constexpr std::pair<std::string_view, double> prefixes[] = {
    {"E exa", 1e18},  {"P peta", 1e15},  {"T tera", 1e12},   {"G giga", 1e9},
    {"M mega", 1e6},  {"k K kilo", 1e3}, {"h hecto", 1e2},   {"da deca", 1e1},
    {"d deci", 1e-1}, {"c centi", 1e-2}, {"m milli", 1e-3},  {"u \u00B5 \u03BC micro", 1e-6},
    {"n nano", 1e-9}, {"p pico", 1e-12}, {"f femto", 1e-15}, {"a atto", 1e-18}};

std::optional<Unit> find_unprefixed(std::string_view word) {
  for (const NamedUnit& each : named_units) {
    const bool is_plural = word.size() > 3 && word.ends_with('s');
    if (is_one_of(word, each.symbols) || is_one_of(word, each.names) ||
        (is_plural && is_one_of(word.substr(0, word.size() - 1), each.names)))
      return each.unit;
  }
  return std::nullopt;
}

std::optional<Unit> find_unit(std::string_view word) {
  if (const auto unit = find_unprefixed(word)) return unit;
  for (size_t cut = 1; cut < word.size(); ++cut) {
    for (const auto& [spellings, factor] : prefixes) {
      if (!is_one_of(word.substr(0, cut), spellings)) continue;
      if (const auto unit = find_unprefixed(word.substr(cut)))
        return Unit{factor * unit->size, unit->powers};
    }
  }
  return std::nullopt;
}

/// A number or a unit, with any power: "nm", "ps-1", "s^2" or "10+3".
std::optional<Unit> parse_factor(std::string_view word) {
  const auto parse_base = [](std::string_view base) -> std::optional<Unit> {
    if (const auto number = parse_number(base)) return Unit{*number};
    // "NM" and "PS" are taken for what their writers meant, before any prefix in capitals.
    if (base == upper_case(base) && base.size() == 2 && base[0] != 'A') {
      if (const auto unit = find_unit(lower_case(base))) return unit;
    }
    const auto unit = find_unit(base);
    return unit ? unit : find_unit(lower_case(base));
  };
  if (const auto whole = parse_base(word)) return whole;
  const size_t cut = word.find_first_of(is_digit(word[0]) ? "^+-" : "^+-0123456789");
  if (cut == std::string_view::npos) return std::nullopt;
  const auto base = parse_base(word.substr(0, cut));
  const auto power = parse_integer(word.substr(word[cut] == '^' ? cut + 1 : cut));
  if (!base || !power || *power < -300 || *power > 300) return std::nullopt;
  Unit result;
  result.multiply(*base, static_cast<int>(*power));
  return result;
}

/// Takes factors from the front of `rest`, up to its end or a closing bracket.
std::optional<Unit> parse_product(std::string_view& rest) {
  Unit product;
  for (int power = 1; !rest.empty();) {
    const size_t end = std::min(rest.find_first_of(" */()"), rest.size());
    const std::string_view word = rest.substr(0, std::max<size_t>(end, 1));
    rest.remove_prefix(word.size());
    if (word == ")") break;
    if (word == "/") power = -1;
    if (end == 0 && word != "(") continue;
    const auto factor = word == "(" ? parse_product(rest) : parse_factor(word);
    if (!factor) return std::nullopt;
    product.multiply(*factor, std::exchange(power, 1));
  }
  return product;
}

}  // namespace

std::optional<double> conversion_factor(std::string_view unit, Measurand measurand) {
  constexpr size_t longest_unit = 200;
  constexpr std::array<Unit, 6> own{{{1e-10, length},
                                     {1e-12, duration},
                                     {100, {1, -1, 0, 0}},
                                     {1e3 / avogadro / 1e-10, force},
                                     {1e-3 / avogadro, mass},
                                     {elementary_charge, charge}}};
  std::string spelling(trim(unit.substr(0, unit.find('\0'))));
  if (spelling.empty() || is_one_of(lower_case(spelling), "1 lj reduced none")) return 1;
  if (spelling.size() > longest_unit) return std::nullopt;
  for (const auto& [phrase, word] : {std::pair<std::string_view, std::string_view>("**", "^"),
                                     {"atomic time units", "atomictimeunit"}}) {
    for (size_t at = 0; (at = spelling.find(phrase, at)) != std::string::npos;)
      spelling.replace(at, phrase.size(), word);
  }
  std::string_view rest = spelling;
  const auto stated = parse_product(rest);
  const Unit& wanted = own[static_cast<size_t>(measurand)];
  if (!stated || !rest.empty() || stated->powers != wanted.powers) return std::nullopt;
  const double factor = stated->size / wanted.size;
  if (!std::isnormal(factor) || factor < 0) return std::nullopt;
  // A power of ten is made exact, so that a file in the program's own units keeps its digits.
  const double power_of_ten = std::pow(10.0, std::round(std::log10(factor)));
  return std::abs(factor / power_of_ten - 1) < 1e-13 ? power_of_ten : factor;
}

std::optional<LammpsUnits> LammpsUnits::of(std::string_view style) {
  // As LAMMPS's manual lists them, in the order of Measurand.
  constexpr std::array<std::string_view, 7> styles[] = {
      {"lj"},
      {"real", "A", "fs", "A/fs", "kcal/mol/A", "Da", "e"},
      {"metal", "A", "ps", "A/ps", "eV/A", "Da", "e"},
      {"si", "m", "s", "m/s", "N", "kg", "C"},
      {"cgs", "cm", "s", "cm/s", "dyn", "g", "statcoulomb"},
      {"electron", "bohr", "fs", "bohr/atomictimeunit", "hartree/bohr", "Da", "e"},
      {"micro", "um", "us", "um/us", "pg um/us2", "pg", "pC"},
      {"nano", "nm", "ns", "nm/ns", "ag nm/ns2", "ag", "e"}};
  if (style.empty()) return LammpsUnits();
  for (const auto& each : styles) {
    if (each[0] != style) continue;
    const auto factor = [&](Measurand measurand) {
      return conversion_factor(each[static_cast<size_t>(measurand) + 1], measurand).value();
    };
    return LammpsUnits{factor(Measurand::length),   factor(Measurand::time),
                       factor(Measurand::velocity), factor(Measurand::force),
                       factor(Measurand::mass),     factor(Measurand::charge)};
  }
  return std::nullopt;
}

}  // namespace corpuscle::io
