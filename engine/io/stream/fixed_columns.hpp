// The fields of PDB and GRO, which have fixed widths.
#pragma once

#include <algorithm>
#include <span>
#include <string>

#include "base/error.hpp"
#include "data/frame.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::io {

/// A number in a field of fixed width, with fewer decimals if it would not fit.
inline std::string fitted(const OutputFile& file, double value, size_t width, int decimals) {
  for (; decimals > 0; --decimals) {
    std::string digits = text("{:{}.{}f}", value, width, decimals);
    if (digits.size() == width) return digits;
  }
  fail("{}: the value {} is too large for the fixed columns of this format. Save as extended XYZ.",
       file.path(), value);
}

/// Widths count bytes, and no name may break its line.
inline std::string padded(std::string_view label, size_t width, bool to_right = false) {
  std::string kept(label.substr(0, width));
  std::ranges::replace_if(kept, [](uint8_t c) { return c < ' '; }, '_');
  return kept.insert(to_right ? 0 : kept.size(), width - kept.size(), ' ');
}

/// As GROMACS wraps numbers that outgrow their field.
inline int32_t wrapped(int32_t number, int32_t modulus) {
  return number > -modulus / 10 ? number % modulus : number % modulus % (modulus / 10);
}

/// Empty unless the frame has such a column.
inline std::span<const float> values_of(const Frame& frame, std::string_view name, size_t width) {
  const NumberColumn* column = frame.column(name);
  return column != nullptr && column->width == width ? column->values.host()
                                                     : std::span<const float>();
}

}  // namespace corpuscle::io
