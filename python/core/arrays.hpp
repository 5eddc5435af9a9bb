// Arrays between Python and the engine. Both ways they are copied where they lie, so neither side
// can change or free what the other holds.
#pragma once

#include <nanobind/ndarray.h>

#include "arrays/converter.hpp"
#include "compute/array.hpp"
#include "compute/backend.hpp"
#include "core/binding.hpp"

namespace corpuscle::python {

/// One number for all rows, or an array of one or two dimensions.
using Numbers = std::variant<nb::ndarray<nb::ro>, double>;

/// An array of Python's, which must outlive this. It needs no GIL.
class GivenArray {
 public:
  /// `name` is for messages, and `rows` for a single number. Throws if the array lies where the
  /// back end cannot read it.
  GivenArray(const Numbers& numbers, std::string name, size_t rows, Backend& backend);

  size_t rows() const { return array_.rows; }
  size_t width() const { return array_.width; }
  bool is_on_host() const { return place_->device().is_host(); }
  bool is_double() const { return array_.type == arrays::NumberType::float64; }
  /// Throws, naming the row, unless the first three columns hold numbers that floats can hold.
  arrays::Survey survey() const { return survey(nullptr, 0); }
  /// As survey(), and also makes a copy as floats or as vectors of three, in one pass.
  template <class Row>
  std::pair<arrays::Survey, Array<Row>> survey_and_copy() const;
  /// A converted copy, on the same device as the array.
  template <class Row, class Number>
  Array<Row> copy(const arrays::Conversion& conversion) const;

 private:
  arrays::Survey survey(float* copy, int width) const;
  /// `fill` gets the memory of so many rows, where the array lies.
  template <class Row, class Fill>
  Array<Row> filled(size_t count, const Fill& fill) const;

  arrays::ForeignArray array_;
  std::string name_;
  Backend* place_;
};

/// Numbers in the memory of a back end, on their way to Python.
struct HeldArray {
  arrays::ForeignArray array;
  Backend* backend;
  arrays::Conversion conversion{array.width};
  bool as_doubles = false;
  std::vector<size_t> shape;  ///< The result's shape, or empty for rows by width.

  /// `Number` is float or double.
  template <class Number>
  static HeldArray of(const Number* data, size_t rows, size_t width, Backend& backend) {
    constexpr bool is_double = std::is_same_v<Number, double>;
    return {{data, is_double ? arrays::NumberType::float64 : arrays::NumberType::float32, rows,
             width, static_cast<int64_t>(width)},
            &backend,
            {width},
            is_double};
  }
};

/// A new array for Python: NumPy's, or with `on_device` an object that has __dlpack__.
class Result {
 public:
  /// The constructors need no GIL.
  Result(const HeldArray& held, bool on_device);
  template <class Integer>
  Result(std::span<const Integer> values, size_t width, Backend& backend, bool on_device)
      : Result(values.data(), nb::dtype<Integer>(), shape_of(values.size() / width, width), backend,
               on_device) {}

  nb::object release() &&;

 private:
  struct Memory;
  static std::vector<size_t> shape_of(size_t rows, size_t width);
  Result(const void* data, nb::dlpack::dtype type, std::vector<size_t> shape, Backend& backend,
         bool on_device);

  std::shared_ptr<Memory> memory_;
  nb::dlpack::dtype type_;
  std::vector<size_t> shape_;
};

/// Runs work that needs no GIL, and gives its array to Python.
nb::object make_result(const std::function<Result()>& work);
nb::object to_numpy(std::span<const double> values, size_t width = 1);

arrays::Survey survey(Backend& backend, const arrays::ForeignArray& array, float* copy = nullptr,
                      int width = 0);
void convert(Backend& backend, const arrays::ForeignArray& array,
             const arrays::Conversion& conversion, float* out);
void convert(Backend& backend, const arrays::ForeignArray& array,
             const arrays::Conversion& conversion, double* out);

template <class Row, class Fill>
Array<Row> GivenArray::filled(size_t count, const Fill& fill) const {
  if (is_on_host()) {
    std::vector<Row> values(count);
    fill(values.data());
    return Array(std::move(values));
  }
  Buffer<Row> values(place_->device());
  fill(values.resize(count));
  return Array(std::move(values));
}

template <class Row, class Number>
Array<Row> GivenArray::copy(const arrays::Conversion& conversion) const {
  return filled<Row>(rows() * conversion.width * sizeof(Number) / sizeof(Row), [&](Row* values) {
    convert(*place_, array_, conversion, reinterpret_cast<Number*>(values));
  });
}

template <class Row>
std::pair<arrays::Survey, Array<Row>> GivenArray::survey_and_copy() const {
  constexpr int width = std::is_same_v<Row, float> ? 1 : 3;
  if (array_.type == arrays::NumberType::constant) return {survey(), copy<Row, float>({width})};
  arrays::Survey found;
  const Array<Row> values = filled<Row>(
      rows(), [&](Row* memory) { found = survey(reinterpret_cast<float*>(memory), width); });
  return {found, values};
}

}  // namespace corpuscle::python
