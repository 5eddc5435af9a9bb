// Named per-particle values.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/dimension.hpp"
#include "base/ranges.hpp"
#include "compute/array.hpp"

namespace corpuscle {

/// A label for each particle. Each different label is stored once, in order of first use.
class TextColumn {
 public:
  void push_back(std::string_view label);
  /// Adds the label of an earlier particle.
  void repeat(size_t particle) { codes_.push_back(codes_[particle]); }
  void append(const TextColumn& more);
  void reserve(size_t count) { codes_.reserve(count); }
  /// Gives the empty label to all particles up to `count` that have none.
  void pad_to(size_t count);

  const std::string& operator[](size_t particle) const { return labels_[codes_[particle]]; }
  const std::vector<std::string>& labels() const { return labels_; }
  /// For each particle, the place of its label in labels().
  const std::vector<uint32_t>& codes() const { return codes_; }
  size_t size() const { return codes_.size(); }
  bool operator==(const TextColumn&) const = default;

 private:
  /// Adds the label if it is new.
  uint32_t code_for(std::string_view label);

  std::vector<std::string> labels_;
  std::vector<uint32_t> codes_;
  std::map<std::string, uint32_t, std::less<>> code_of_;
};

/// What the numbers of a particle are. It says how a fit turns them, and how they are coloured.
enum class ColumnKind {
  unstated,  ///< as from most files, so that kind_of() goes by the name
  scalars,
  vector,
  tensor,    ///< of nine components, row after row
  category,  ///< a whole number that names a class, and measures nothing
};

/// What one number of a column of categories stands for.
struct Category {
  std::string_view name;
  uint32_t hex;  ///< its colour, as 0xrrggbb
};

/// `width` numbers for each particle, one particle after another.
struct NumberColumn {  // NOLINT(bugprone-exception-escape): no variant here is ever valueless
  /// The values as floats, which is how kernels read them.
  Array<float> values;
  size_t width = 1;
  /// The same values in their own type, where floats would round them.
  std::variant<std::monostate, Array<double>, Array<int32_t>, Array<int64_t>> exact;
  ColumnKind kind = ColumnKind::unstated;
  Dimension dimension = Dimension::none;
  /// The names of the values 0, 1, 2 and so on, if they have any, and at most 12. They last as long
  /// as the program.
  std::span<const Category> categories;

  bool has_exact() const { return exact.index() > 0; }
  bool is_integer() const { return exact.index() > 1; }
  /// Calls `visit` with the most exact Array of the values.
  template <class Visit>
  auto visit(Visit visit) const {
    if (const auto* doubles = std::get_if<Array<double>>(&exact)) return visit(*doubles);
    if (const auto* narrow = std::get_if<Array<int32_t>>(&exact)) return visit(*narrow);
    if (const auto* wide = std::get_if<Array<int64_t>>(&exact)) return visit(*wide);
    return visit(values);
  }
};

/// The kind that a column states, or else the one that its name and width imply.
ColumnKind kind_of(std::string_view name, const NumberColumn& column);
/// Whether three numbers of this name have a direction, as a colour or an image flag has not.
bool names_a_vector(std::string_view name);

using TextColumns = std::map<std::string, TextColumn, std::less<>>;
using NumberColumns = std::map<std::string, NumberColumn, std::less<>>;

inline NumberColumn number_column(std::vector<float> values, size_t width = 1) {
  return {Array<float>(std::move(values)), width};
}

template <class T>
NumberColumn exact_column(std::vector<T> values, size_t width = 1) {
  NumberColumn column = number_column({values.begin(), values.end()}, width);
  column.exact = Array(std::move(values));
  return column;
}

}  // namespace corpuscle
