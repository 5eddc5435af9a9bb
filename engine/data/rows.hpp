// Choosing and reordering the rows of per-particle values. A row may be taken more than once.
#pragma once

#include <span>
#include <vector>

#include "data/frame.hpp"

namespace corpuscle {

/// The result is empty if `values` is, whatever the rows.
template <class T>
std::vector<T> take_rows(std::span<const T> values, std::span<const uint32_t> rows,
                         size_t width = 1) {
  std::vector<T> result;
  if (values.empty()) return result;
  result.reserve(rows.size() * width);
  for (const uint32_t row : rows) {
    for (const T& value : values.subspan(row * width, width)) result.push_back(value);
  }
  return result;
}

TextColumns take_rows(const TextColumns& columns, std::span<const uint32_t> rows);
NumberColumns take_rows(const NumberColumns& columns, std::span<const uint32_t> rows);
/// The result has no topology.
Frame take_rows(const Frame& frame, std::span<const uint32_t> rows);

/// The rows of `ids` in the order that `reference` has them, and then those that it lacks. It is
/// empty if they are in that order already, if both are in rising order, or if an id comes twice
/// and so tells nothing.
std::vector<uint32_t> rows_in_order_of(std::span<const int64_t> ids,
                                       std::span<const int64_t> reference);

constexpr uint32_t no_row = UINT32_MAX;

/// For each particle of `frame`, the row of `other` that has its id, or `no_row`. It is empty if
/// both have the same particles in the same order. Throws if they cannot be matched.
std::vector<uint32_t> matching_rows(const Frame& frame, const Frame& other);

}  // namespace corpuscle
