#pragma once

#include "arrays/converter.hpp"
#include "compute/device.hpp"
#include "data/mesh.hpp"

namespace corpuscle::arrays {

/// A float of 16 bits, with a sign, so many bits of exponent, and the rest of fraction.
CORPUSCLE_HD inline double from_short_float(uint16_t bits, int exponent_bits) {
  const int fraction_bits = 15 - exponent_bits;
  const int highest = (1 << exponent_bits) - 1;
  const int exponent = bits >> fraction_bits & highest;
  const int fraction = bits & ((1 << fraction_bits) - 1);
  const double size =
      exponent == highest
          ? (fraction == 0 ? HUGE_VAL : NAN)
          : ldexp(
                static_cast<double>(exponent == 0 ? 2 * fraction : fraction + (1 << fraction_bits)),
                exponent - highest / 2 - fraction_bits);
  return bits >> 15 != 0 ? -size : size;
}

template <class T>
CORPUSCLE_HD T stored_at(const ForeignArray& array, size_t row, size_t column) {
  return static_cast<const T*>(array.data)[static_cast<int64_t>(row) * array.row_stride +
                                           static_cast<int64_t>(column) * array.column_stride];
}

CORPUSCLE_HD inline double number_at(const ForeignArray& array, size_t row, size_t column) {
  if (column >= array.width) return 0;
  switch (array.type) {
    case NumberType::float16:
      return from_short_float(stored_at<uint16_t>(array, row, column), 5);
    case NumberType::bfloat16:
      return from_short_float(stored_at<uint16_t>(array, row, column), 8);
    case NumberType::float32:
      return stored_at<float>(array, row, column);
    case NumberType::float64:
      return stored_at<double>(array, row, column);
    case NumberType::int8:
      return stored_at<int8_t>(array, row, column);
    case NumberType::int16:
      return stored_at<int16_t>(array, row, column);
    case NumberType::int32:
      return stored_at<int32_t>(array, row, column);
    case NumberType::int64:
      return static_cast<double>(stored_at<int64_t>(array, row, column));
    case NumberType::uint8:
      return stored_at<uint8_t>(array, row, column);
    case NumberType::uint16:
      return stored_at<uint16_t>(array, row, column);
    case NumberType::uint32:
      return stored_at<uint32_t>(array, row, column);
    case NumberType::uint64:
      return static_cast<double>(stored_at<uint64_t>(array, row, column));
    case NumberType::packed_normal:
      return unpack_normal(stored_at<uint32_t>(array, row, 0))[static_cast<int>(column)];
    case NumberType::constant:
      break;
  }
  return array.constant;
}

struct SurveyOfRow {
  ForeignArray array;
  float* copy;
  int width;

  CORPUSCLE_HD Survey operator()(size_t row) const {
    const dvec3 point(number_at(array, row, 0), number_at(array, row, 1), number_at(array, row, 2));
    for (int k = 0; k < 3; ++k) {
      if (copy != nullptr && k < width) copy[row * width + k] = static_cast<float>(point[k]);
    }
    const bool is_finite =
        fabs(point.x) < HUGE_VAL && fabs(point.y) < HUGE_VAL && fabs(point.z) < HUGE_VAL;
    return {point, point, point.x, is_finite ? UINT64_MAX : row};
  }
};

struct JoinSurveys {
  CORPUSCLE_HD Survey operator()(const Survey& a, const Survey& b) const {
    return {glm::min(a.low, b.low), glm::max(a.high, b.high), a.sum + b.sum,
            a.first_unusable < b.first_unusable ? a.first_unusable : b.first_unusable};
  }
};

template <class T>
struct ConvertRow {
  ForeignArray array;
  Conversion conversion;
  T* out;

  CORPUSCLE_HD void operator()(size_t row) const {
    for (size_t k = 0; k < conversion.width; ++k) {
      const double shift = k == 0   ? conversion.shift.x
                           : k == 1 ? conversion.shift.y
                           : k == 2 ? conversion.shift.z
                                    : 0;
      out[row * conversion.width + k] =
          static_cast<T>(conversion.scale * number_at(array, row, k) + shift);
    }
  }
};

template <class Loops>
class ConverterOn final : public Converter {
 public:
  explicit ConverterOn(Device& device) : loops_(device) {}

  Survey survey(const ForeignArray& array, float* copy, int width) override {
    return loops_.reduce(array.rows, Survey(), SurveyOfRow{array, copy, width}, JoinSurveys());
  }
  void convert(const ForeignArray& array, const Conversion& conversion, float* out) override {
    convert_to(array, conversion, out);
  }
  void convert(const ForeignArray& array, const Conversion& conversion, double* out) override {
    convert_to(array, conversion, out);
  }

 private:
  template <class T>
  void convert_to(const ForeignArray& array, const Conversion& conversion, T* out) {
    loops_.for_each(array.rows, ConvertRow<T>{array, conversion, out});
    loops_.finish("converting an array");
  }

  Loops loops_;
};

}  // namespace corpuscle::arrays
