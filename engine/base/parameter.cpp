#include "base/parameter.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace corpuscle {
namespace {

std::optional<Rgba> parse_colour(std::string_view word) {
  if (same_ignoring_case(word, "white")) return from_hex(0xffffff);
  if (same_ignoring_case(word, "black")) return from_hex(0x000000);
  if (word.starts_with('#')) word.remove_prefix(1);
  uint32_t hex = 0;
  const char* end = word.data() + word.size();
  if (word.size() != 6 || std::from_chars(word.data(), end, hex, 16).ptr != end) return {};
  return from_hex(hex);
}

[[noreturn]] void refuse(const Parameter& parameter, const Value& value, std::string_view wanted) {
  fail("{} must be {}, not {}.", parameter.name, wanted, excerpt(to_text(value)));
}

double checked_number(const Parameter& parameter, const Value& value) {
  const auto number = parse_number(to_text(value));
  if (!number) refuse(parameter, value, "a number, with a point for decimals");
  const auto [low, high] = parameter.allowed;
  if (*number < low || *number > high) {
    refuse(parameter, value,
           std::isinf(high) ? text("at least {}", low) : text("from {} to {}", low, high));
  }
  return *number;
}

std::vector<double> checked_vector(const Parameter& parameter, const Value& value) {
  const std::vector<std::string> parts = split(to_text(value), ',');
  if (parts.size() != 3) refuse(parameter, value, "three numbers, such as 0,90,0");
  return {checked_number(parameter, parts[0]), checked_number(parameter, parts[1]),
          checked_number(parameter, parts[2])};
}

std::vector<double> checked_box(const Parameter& parameter, const Value& value) {
  std::vector<double> corners;
  if (trim(to_text(value)).empty()) return corners;
  const std::vector<std::string> parts = split(to_text(value), ',');
  if (parts.size() != 6) refuse(parameter, value, "six numbers, as x0,y0,z0,x1,y1,z1");
  corners.reserve(parts.size());
  for (const std::string& part : parts) corners.push_back(checked_number(parameter, part));
  for (int axis = 0; axis < 3; ++axis) {
    if (corners[axis] >= corners[axis + 3])
      refuse(parameter, value, "a low corner x0,y0,z0 and then a higher x1,y1,z1");
  }
  return corners;
}

/// Parses numbers that are separated by commas or spaces.
std::vector<double> checked_numbers(const Parameter& parameter, std::string_view list) {
  std::vector<double> numbers;
  std::vector<std::string_view> words;
  if (trim(list).empty()) return numbers;
  for (const std::string& part : split(list, ',')) {
    split_words(part, words);
    if (words.empty()) refuse(parameter, std::string(list), "numbers with one comma between them");
    for (const std::string_view word : words)
      numbers.push_back(checked_number(parameter, std::string(word)));
  }
  return numbers;
}

Matrix checked_matrix(const Parameter& parameter, const Value& value) {
  Matrix rows;
  for (const std::string& row : split(to_text(value), ';')) {
    if (!row.empty()) rows.push_back(checked_numbers(parameter, row));
  }
  if (rows.empty() ||
      std::ranges::any_of(rows, [&](const auto& row) { return row.size() != rows.size(); })) {
    refuse(parameter, value, "one number, or a square matrix such as '0,0.1;0.1,0'");
  }
  for (size_t a = 0; a < rows.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      if (rows[a][b] == rows[b][a]) continue;
      fail("{} must be symmetric, but it is {} between types {} and {}, and {} between {} and {}.",
           parameter.name, rows[b][a], b, a, rows[a][b], a, b);
    }
  }
  return rows;
}

std::string checked_choice(const Parameter& parameter, const Value& value) {
  const std::string word(trim(to_text(value)));
  for (const std::string& choice : parameter.choices) {
    if (same_ignoring_case(choice, word)) return choice;
  }
  if (contains(parameter.choices, "on") && is_one_of(lower_case(word), "true yes 1")) return "on";
  if (contains(parameter.choices, "off") && is_one_of(lower_case(word), "false no 0")) return "off";
  if (parameter.control == Control::choice)
    refuse(parameter, value, join(parameter.choices, " or "));
  if (word.find_first_of("./") == std::string::npos) {
    refuse(parameter, value, join(parameter.choices, ", ") + ", or a file");
  }
  return to_text(value);
}

}  // namespace

std::string to_text(const Value& value) {
  return std::visit(
      []<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::vector<double>> ||
                      std::is_same_v<T, std::vector<std::string>>) {
          auto parts = mapped(held, [&](const auto& each) { return text("{}", each); });
          return join(parts, ",");
        } else {
          return text("{}", held);
        }
      },
      value);
}

std::string colour_to_text(Rgba colour) {
  return text("#{:02x}{:02x}{:02x}", colour & 0xff, (colour >> 8) & 0xff, (colour >> 16) & 0xff);
}

std::string matrix_to_text(const Matrix& matrix) {
  auto rows = mapped(matrix, [&](const std::vector<double>& row) { return to_text(row); });
  return join(rows, ";");
}

std::string Parameter::label() const {
  if (name.size() == 2 && name != "by") return name;  // a symbol, such as dt
  std::string result = upper_case(name.substr(0, 1)) + name.substr(1);
  std::ranges::replace(result, '_', ' ');
  return result;
}

std::string Parameter::flag() const {
  std::string result = "--" + name;
  std::ranges::replace(result, '_', '-');
  return result;
}

std::string unit_of(Dimension dimension, std::string_view length_unit) {
  switch (dimension) {
    case Dimension::length:
      return std::string(length_unit);
    case Dimension::area:
    case Dimension::volume:
      return length_unit.empty()
                 ? ""
                 : text("{}{}", length_unit, dimension == Dimension::area ? "²" : "³");
    case Dimension::number_density:
      return length_unit.empty() ? "" : text("1/{}³", length_unit);
    case Dimension::mass_density:
      return length_unit.empty() ? ""
                                 : text("{}/{}³", length_unit == "Å" ? "Da" : "mass", length_unit);
    case Dimension::angle:
      return "degrees";
    case Dimension::frame_rate:
      return "frames/s";
    case Dimension::duration:
      return "s";
    case Dimension::memory:
      return "MiB";
    case Dimension::energy:
      return "kT";
    case Dimension::temperature:
      return "K";
    default:
      return "";
  }
}

std::string with_unit(const std::string& name, Dimension dimension, std::string_view length_unit) {
  const std::string unit = unit_of(dimension, length_unit);
  return unit.empty() ? name : text("{} ({})", name, unit);
}

Value Parameter::checked(const Value& value) const {
  std::string word = lower_case(trim(to_text(value)));
  if (automatic && word == "auto") return checked(*automatic);
  switch (control) {
    case Control::toggle:
      if (!is_one_of(word, "true on yes 1 false off no 0")) refuse(*this, value, "true or false");
      return is_one_of(word, "true on yes 1");
    case Control::integer: {
      const double number = checked_number(*this, value);
      if (number != std::floor(number) || std::abs(number) > 1e15) {
        refuse(*this, value, "a whole number");
      }
      return static_cast<int64_t>(number);
    }
    case Control::number:
      return checked_number(*this, value);
    case Control::choice:
    case Control::preset:
      return checked_choice(*this, value);
    case Control::box:
      return checked_box(*this, value);
    case Control::per_type:
      return checked_numbers(*this, word);
    case Control::matrix:
      return matrix_to_text(checked_matrix(*this, value));
    case Control::colour:
      if (const auto colour = parse_colour(word)) return colour_to_text(*colour);
      refuse(*this, value, "a colour such as #3fa7d6, white or black");
    case Control::attribute:
      return contains(choices, word) ? word : std::string(trim(to_text(value)));
    case Control::vector:
      return checked_vector(*this, value);
    case Control::words:
    case Control::paths:
      if (std::holds_alternative<std::vector<std::string>>(value)) return value;
      // Commas separate names, unless they are within the name of a file that exists.
      if (std::error_code absent;
          control == Control::paths && std::filesystem::exists(to_text(value), absent))
        return std::vector{to_text(value)};
      return word.empty() ? std::vector<std::string>() : split(to_text(value), ',');
    case Control::text:
    case Control::selection:
      break;
  }
  return to_text(value);
}

std::vector<std::string*> Parameter::paths_in(Value& value) const {
  std::vector<std::string*> paths;
  if (control == Control::paths) {
    for (std::string& path : std::get<std::vector<std::string>>(value)) paths.push_back(&path);
  } else if (control == Control::preset && !contains(choices, std::get<std::string>(value))) {
    paths.push_back(&std::get<std::string>(value));
  }
  return paths;
}

Settings::Settings(const Parameters& parameters, double typical_spacing)
    : parameters_(&parameters), typical_spacing_(typical_spacing) {
  for (const Parameter& each : parameters) {
    const bool scales = each.dimension == Dimension::length && each.control == Control::number;
    values_.push_back(scales ? std::get<double>(each.initial) * typical_spacing : each.initial);
  }
}

bool Settings::has(std::string_view name) const {
  return contains(*parameters_, name, &Parameter::name);
}

size_t Settings::place(std::string_view name) const {
  const auto found = std::ranges::find(*parameters_, name, &Parameter::name);
  if (found != parameters_->end()) return found - parameters_->begin();
  std::vector<std::string> names = mapped(*parameters_, &Parameter::name);
  fail("There is no parameter {}.{} The parameters here are {}.", excerpt(name),
       suggestion(name, names), join(names, ", "));
}

const Parameter& Settings::parameter(std::string_view name) const {
  return (*parameters_)[place(name)];
}

void Settings::set(std::string_view name, const Value& value) {
  const Parameter& declared = parameter(name);
  std::vector<Assignment> changes{{declared.name, declared.checked(value)}};
  if (declared.implies != nullptr) {
    for (const Assignment& implied : declared.implies(changes[0].value, typical_spacing_)) {
      changes.push_back({implied.name, parameter(implied.name).checked(implied.value)});
    }
  }
  for (Assignment& change : changes) values_[place(change.name)] = std::move(change.value);
}

bool applies(const Settings& settings, const Parameter& parameter) {
  const auto& [name, wanted] = parameter.only_when;
  if (name.empty()) return true;
  if (settings.parameter(name).control == Control::choice)
    return is_one_of(settings.word(name), to_text(wanted));
  if (const auto* least = std::get_if<int64_t>(&wanted)) return settings.integer(name) >= *least;
  if (wanted == Value("given")) return !trim(to_text(settings[name])).empty();
  if (wanted != Value("column")) return settings[name] == wanted;
  return !contains(settings.parameter(name).choices, settings.word(name));
}

Settings assigned(Settings settings, std::vector<Assignment> values) {
  for (Assignment& each : values) std::ranges::replace(each.name, '-', '_');
  std::ranges::stable_sort(values, {}, [&](const Assignment& each) {
    const Parameter& parameter = settings.parameter(each.name);
    return std::pair(parameter.implies == nullptr, &parameter);
  });
  for (const Assignment& each : values) settings.set(each.name, each.value);
  return settings;
}

Rgba Settings::colour(std::string_view name) const {
  return parse_colour(word(name)).value();
}

Matrix Settings::matrix(std::string_view name) const {
  return checked_matrix(parameter(name), (*this)[name]);
}

dvec3 Settings::vector(std::string_view name) const {
  const auto& parts = std::get<std::vector<double>>((*this)[name]);
  return {parts[0], parts[1], parts[2]};
}

}  // namespace corpuscle
