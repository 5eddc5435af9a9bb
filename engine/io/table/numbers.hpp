// Numbers as spreadsheets write them, with a decimal point or comma and marks between thousands.
#pragma once

#include <optional>
#include <string_view>

namespace corpuscle::io::table {

/// A cell's value with a decimal point and with a decimal comma, where each is possible.
struct Readings {
  std::optional<double> with_point;  ///< as in 1,234.5
  std::optional<double> with_comma;  ///< as in 1.234,5

  explicit Readings(std::string_view cell);

  bool is_number() const { return with_point || with_comma; }
  bool is_ambiguous() const { return with_point && with_comma && *with_point != *with_comma; }
  /// The reading with a point, if there are two.
  double value() const { return with_point ? *with_point : with_comma.value(); }
};

/// What the cells of a table show about its convention.
struct Notation {
  bool has_decimal_points = false;
  bool has_decimal_commas = false;
  bool has_points_between_thousands = false;

  void learn(std::string_view cell, const Readings& readings);
  void add(const Notation& other);
  /// The value of an ambiguous cell, unless the table does not settle it.
  std::optional<double> settle(std::string_view cell, const Readings& readings) const;
};

/// Whether a cell is empty, or holds a program's word for no value, such as NA or #DIV/0!.
bool is_missing(std::string_view cell);

}  // namespace corpuscle::io::table
