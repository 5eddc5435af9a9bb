#include "io/toml/toml_values.hpp"

#include <sstream>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace corpuscle::io {
namespace {

std::string to_toml(bool value) {
  return value ? "true" : "false";
}
std::string to_toml(int64_t value) {
  return std::to_string(value);
}

/// The shortest text that reads back as the same double.
std::string to_toml(double value) {
  const std::string digits = text("{}", value);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

std::string to_toml(const std::string& value) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(value), toml::format_flags::allow_unicode_strings);
  // The formatter drops what is not UTF-8, which would save the name of some other file.
  if (toml::parse("text = " + out.str())["text"] != value) {
    fail("{} cannot be saved in a scene, since it is not UTF-8 text.", excerpt(value));
  }
  return out.str();
}

template <class T>
std::string to_toml(const std::vector<T>& values) {
  return "[" + join(mapped(values, [](const T& each) { return to_toml(each); }), ", ") + "]";
}

}  // namespace

std::string value_to_toml(const Value& value) {
  return std::visit([](const auto& held) { return to_toml(held); }, value);
}

Value from_toml(const toml::node& node, std::string_view key) {
  if (node.is_boolean()) return node.value_or(false);
  if (node.is_integer()) return node.value_or(int64_t{0});
  if (node.is_floating_point()) return node.value_or(0.0);
  if (node.is_string()) return node.value_or(std::string());
  std::vector<double> numbers;
  std::vector<std::string> words;
  const toml::array* array = node.as_array();
  for (size_t i = 0; array != nullptr && i < array->size(); ++i) {
    if ((*array)[i].is_number()) numbers.push_back((*array)[i].value_or(0.0));
    if ((*array)[i].is_string()) words.push_back((*array)[i].value_or(std::string()));
  }
  if (array != nullptr && words.size() == array->size()) return words;
  if (array != nullptr && numbers.size() == array->size()) return numbers;
  fail("{} must be a number, a string, true, false, or a list of numbers or of strings.", key);
}

toml::table parse_toml(std::string_view content, std::string_view name) {
  try {
    return toml::parse(content);
  } catch (const toml::parse_error& error) {
    fail("{}, line {}: {}.", name, error.source().begin.line, error.description());
  }
}

}  // namespace corpuscle::io
