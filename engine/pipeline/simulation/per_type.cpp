#include "base/error.hpp"
#include "base/strings.hpp"
#include "pipeline/simulation/simulation.hpp"

namespace corpuscle::pipeline {
namespace {

std::string types_in_words(const Parameter& parameter, size_t types) {
  return text("there {} {}, counted from {}", types == 1 ? "is" : "are", counted(types, "type"),
              parameter.first_type);
}

}  // namespace

std::vector<double> for_each_type(const Settings& settings, const std::string& name, size_t types) {
  const std::vector<double>& given = settings.numbers(name);
  if (given.size() == 1) return std::vector(types, given[0]);
  if (given.empty() || given.size() == types) return given;
  fail("{} has {} values, and {}. Give one value, with a point for decimals, or one for each type.",
       name, given.size(), types_in_words(settings.parameter(name), types));
}

std::vector<double> for_each_pair(const Settings& settings, const std::string& name, size_t types) {
  const Matrix matrix = settings.matrix(name);
  if (matrix.size() != 1 && matrix.size() != types) {
    fail("{0} is a {1} by {1} matrix, and {2}. Give one number or a {3} by {3} matrix.", name,
         matrix.size(), types_in_words(settings.parameter(name), types), types);
  }
  const double alike = parse_number(to_text(settings.parameter(name).initial)).value();
  std::vector<double> values;
  for (size_t a = 0; a < types; ++a) {
    for (size_t b = 0; b < types; ++b)
      values.push_back(matrix.size() > 1 ? matrix[a][b] : a != b ? matrix[0][0] : alike);
  }
  return values;
}

}  // namespace corpuscle::pipeline
