// A parameter is declared once. Its widget, flag, scene key, validation and entry in the manual
// all come from that declaration.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/colour.hpp"
#include "base/dimension.hpp"
#include "base/ranges.hpp"

namespace corpuscle {

using Value =
    std::variant<bool, int64_t, double, std::string, std::vector<double>, std::vector<std::string>>;

/// What a value means, beyond its type. It chooses the widget.
enum class Control {
  toggle,     ///< bool
  integer,    ///< int64_t
  number,     ///< double
  choice,     ///< one of `choices`
  colour,     ///< "#rrggbb"
  text,       ///< any string
  selection,  ///< an expression of the selection language
  attribute,  ///< one of `choices`, or the name of any column
  vector,     ///< three doubles
  words,      ///< a list of strings
  paths,      ///< a list of files, which scene files keep relative to themselves
  preset,     ///< one of `choices`, or else the path of a file
  box,        ///< a low and a high corner as six doubles, or none
  per_type,   ///< one double, or one for each type, or none for each particle's own
  matrix,     ///< one number, or a symmetric matrix over types, as text such as "0,1;1,0"
};

/// Whether a change applies at once, or opens the source again.
enum class Effect { live, restart };

/// What a source must have for a parameter to be of any use.
enum class Needs { nothing, cell, periodic_cell, frames, bases, altlocs, bond_orders, modifier };

struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
};

struct Assignment {
  std::string name;
  Value value;
};

std::string unit_of(Dimension dimension, std::string_view length_unit);
/// A heading such as "area (Å²)".
std::string with_unit(const std::string& name, Dimension dimension, std::string_view length_unit);

struct Parameter {
  std::string name;  ///< the scene key; with hyphens for underscores, the flag
  Control control = Control::choice;
  Value initial;  ///< a length is a multiple of the source's typical spacing, as is `usual`
  std::string help;
  Dimension dimension = Dimension::none;
  Range allowed;
  Range usual;  ///< the ends of its slider
  std::vector<std::string> choices;
  Effect effect = Effect::live;
  /// For a parameter that also sets others: returns their new values.
  std::vector<Assignment> (*implies)(const Value&, double typical_spacing) = nullptr;
  /// If given, the panel shows this parameter only while the named one holds the value, or for a
  /// choice one of several with spaces between. For an attribute, "column" stands for any value
  /// beyond its choices. An integer is the least that it may hold. For a text or a selection,
  /// "given" stands for any that is not blank.
  Assignment only_when;
  /// The heading under which the panel folds it away, if any.
  std::string group;
  /// For a list or a matrix over types: the setting that counts them, and the number of the first.
  std::string type_count = "types";
  int first_type = 0;
  /// For a source: whether its frames are the same whatever this is, so that averages can go on.
  bool keeps_frames = false;
  /// For a source: the ends of its slider are multiples of its natural length to this power.
  int length_power = 0;
  /// An assignment that `run` also makes when this parameter is given as a flag of a new run.
  Assignment with_flag;
  /// The panel hides it for a source that lacks this, unless it has been changed.
  Needs needs = Needs::nothing;
  /// The number that leaves the choice to the program, if there is one.
  std::optional<double> automatic;
  /// For a source: whether it acts outside the program, as a connection does. Neither a scene file
  /// nor Undo can then set it.
  bool is_transient = false;

  std::string label() const;
  std::string flag() const;
  std::string unit(std::string_view length_unit) const { return unit_of(dimension, length_unit); }
  /// The value in this parameter's own type. Text is parsed. Throws if it is not allowed.
  Value checked(const Value& value) const;
  /// The paths of files within one of its values.
  std::vector<std::string*> paths_in(Value& value) const;
};

using Parameters = std::vector<Parameter>;

inline Parameters operator+(Parameters first, const Parameters& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

/// The value as it would be typed on the command line.
std::string to_text(const Value& value);
std::string colour_to_text(Rgba colour);
/// In its text form, rows are separated by semicolons.
using Matrix = std::vector<std::vector<double>>;
std::string matrix_to_text(const Matrix& matrix);

/// A valid value for each of a list of parameters, which must outlive it.
class Settings {
 public:
  explicit Settings(const Parameters& parameters, double typical_spacing = 1);

  const Parameters& parameters() const { return *parameters_; }
  double typical_spacing() const { return typical_spacing_; }
  bool has(std::string_view name) const;
  /// Throws, naming the nearest valid name, if there is none such.
  const Parameter& parameter(std::string_view name) const;
  void set(std::string_view name, const Value& value);

  const Value& operator[](std::string_view name) const { return values_[place(name)]; }
  bool toggle(std::string_view name) const { return std::get<bool>((*this)[name]); }
  int64_t integer(std::string_view name) const { return std::get<int64_t>((*this)[name]); }
  double number(std::string_view name) const { return std::get<double>((*this)[name]); }
  float as_float(std::string_view name) const { return static_cast<float>(number(name)); }
  const std::string& word(std::string_view name) const {
    return std::get<std::string>((*this)[name]);
  }
  const std::vector<std::string>& words(std::string_view name) const {
    return std::get<std::vector<std::string>>((*this)[name]);
  }
  Rgba colour(std::string_view name) const;
  dvec3 vector(std::string_view name) const;
  const std::vector<double>& numbers(std::string_view name) const {
    return std::get<std::vector<double>>((*this)[name]);
  }
  Matrix matrix(std::string_view name) const;

  bool operator==(const Settings&) const = default;

 private:
  size_t place(std::string_view name) const;

  const Parameters* parameters_;
  double typical_spacing_;
  std::vector<Value> values_;
};

/// Whether a parameter has any effect under these settings.
bool applies(const Settings& settings, const Parameter& parameter);

/// Applies values so that those which imply others come first, and else in the order of their
/// declarations. A name may have hyphens for underscores.
Settings assigned(Settings settings, std::vector<Assignment> values);

inline Value to_value(dvec3 vector) {
  return std::vector{vector.x, vector.y, vector.z};
}

}  // namespace corpuscle
