// Reads arrays that other libraries own, of any type and layout, where they lie.
#pragma once

#include <cmath>
#include <cstdint>

#include "base/vector.hpp"

namespace corpuscle::arrays {

enum class NumberType {
  float16,
  bfloat16,
  float32,
  float64,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  packed_normal,  ///< Each row is one word, as a Vertex has it.
  constant,       ///< Every number is `constant`, and there is no memory.
};

/// Rows of numbers in the memory of one back end.
struct ForeignArray {
  const void* data = nullptr;
  NumberType type = NumberType::constant;
  size_t rows = 0;
  size_t width = 1;
  /// The strides count numbers, not bytes. They may be 0 or negative.
  int64_t row_stride = 0;
  int64_t column_stride = 1;
  double constant = 0;
};

/// The range of an array's first three columns. A column that is absent counts as 0.
struct Survey {
  dvec3 low{HUGE_VAL};
  dvec3 high{-HUGE_VAL};
  double sum = 0;                        ///< Of the first column.
  uint64_t first_unusable = UINT64_MAX;  ///< The first row with a NaN or an infinity, if any.
};

/// Each row becomes `width` numbers. Columns that the array lacks count as 0.
struct Conversion {
  size_t width = 1;
  double scale = 1;
  dvec3 shift{0};  ///< Added to the first three, after the scaling.
};

class Converter {
 public:
  virtual ~Converter() = default;

  /// Unless `copy` is null, the same pass writes the first `width` of those columns to it.
  virtual Survey survey(const ForeignArray& array, float* copy, int width) = 0;
  virtual void convert(const ForeignArray& array, const Conversion& conversion, float* out) = 0;
  virtual void convert(const ForeignArray& array, const Conversion& conversion, double* out) = 0;
};

}  // namespace corpuscle::arrays
