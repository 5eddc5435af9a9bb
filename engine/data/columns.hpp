// Named per-particle values.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compute/array.hpp"

namespace corpuscle {

/// A label for each particle. Each different label is stored once, in order of first use.
class TextColumn {
 public:
  void push_back(std::string_view label);

  const std::string& operator[](size_t particle) const { return labels_[codes_[particle]]; }
  const std::vector<std::string>& labels() const { return labels_; }
  /// For each particle, the place of its label in labels().
  const std::vector<uint32_t>& codes() const { return codes_; }
  size_t size() const { return codes_.size(); }
  bool operator==(const TextColumn&) const = default;

 private:
  std::vector<std::string> labels_;
  std::vector<uint32_t> codes_;
  std::map<std::string, uint32_t, std::less<>> code_of_;
};

/// `width` numbers for each particle, one particle after another.
struct NumberColumn {
  Array<float> values;
  size_t width = 1;
  /// The same values with every digit of their file, or empty. Only writers read them.
  Array<double> exact;
};

using TextColumns = std::map<std::string, TextColumn, std::less<>>;
using NumberColumns = std::map<std::string, NumberColumn, std::less<>>;

inline NumberColumn number_column(std::vector<float> values, size_t width = 1) {
  return {Array<float>(std::move(values)), width};
}

inline NumberColumn exact_column(std::vector<double> values, size_t width = 1) {
  NumberColumn column = number_column({values.begin(), values.end()}, width);
  column.exact = Array(std::move(values));
  return column;
}

}  // namespace corpuscle
