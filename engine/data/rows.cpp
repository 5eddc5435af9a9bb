#include "data/rows.hpp"

#include <algorithm>
#include <functional>

#include "base/error.hpp"

namespace corpuscle {
namespace {

using IdAndRow = std::pair<int64_t, uint32_t>;

/// Empty if an id comes twice.
std::vector<IdAndRow> sorted_by_id(std::span<const int64_t> ids) {
  std::vector<IdAndRow> pairs(ids.size());
  for (uint32_t row = 0; row < ids.size(); ++row) pairs[row] = {ids[row], row};
  std::ranges::sort(pairs);
  if (std::ranges::adjacent_find(pairs, {}, &IdAndRow::first) != pairs.end()) pairs.clear();
  return pairs;
}

}  // namespace

TextColumns take_rows(const TextColumns& columns, std::span<const uint32_t> rows) {
  TextColumns result;
  for (const auto& [name, column] : columns) {
    TextColumn& labels = result[name];
    for (const uint32_t row : rows) labels.push_back(column[row]);
  }
  return result;
}

NumberColumns take_rows(const NumberColumns& columns, std::span<const uint32_t> rows) {
  NumberColumns result;
  for (const auto& [name, column] : columns) {
    NumberColumn& taken = result[name] = column;
    taken.values = Array(take_rows(column.values.host(), rows, column.width));
    column.visit([&]<class T>(const Array<T>& exact) {
      if constexpr (!std::is_same_v<T, float>)
        taken.exact = Array(take_rows(exact.host(), rows, taken.width));
    });
  }
  return result;
}

Frame take_rows(const Frame& frame, std::span<const uint32_t> rows) {
  Frame result = frame;
  result.topology.reset();
  result.rings.reset();
  result.positions = Array(take_rows(frame.positions.host(), rows));
  result.exact_positions = Array(take_rows(frame.exact_positions.host(), rows));
  result.ids = Array(take_rows(frame.ids.host(), rows));
  result.columns = take_rows(frame.columns, rows);
  return result;
}

std::vector<uint32_t> rows_in_order_of(std::span<const int64_t> ids,
                                       std::span<const int64_t> reference) {
  if (std::ranges::equal(ids, reference) ||
      (std::ranges::is_sorted(ids) && std::ranges::is_sorted(reference)))
    return {};
  const std::vector<IdAndRow> own = sorted_by_id(ids);
  const std::vector<IdAndRow> known = sorted_by_id(reference);
  if (own.empty() || known.empty()) return {};
  constexpr uint32_t absent = UINT32_MAX;
  std::vector<uint32_t> rows(reference.size() + ids.size(), absent);
  auto match = known.begin();
  for (const auto& [id, row] : own) {
    while (match != known.end() && match->first < id) ++match;
    rows[match != known.end() && match->first == id ? match->second : reference.size() + row] = row;
  }
  std::erase(rows, absent);
  if (std::ranges::is_sorted(rows)) rows.clear();
  return rows;
}

std::vector<uint32_t> matching_rows(const Frame& frame, const Frame& other) {
  if (frame.ids.empty() || other.ids.empty()) {
    if (frame.count() == other.count()) return {};
    if (frame.count() == 0 || other.count() == 0) return std::vector(frame.count(), no_row);
    fail("One frame has {} particles and another {}, and they have no ids to be matched by.",
         frame.count(), other.count());
  }
  const std::span<const int64_t> ids = frame.ids.host();
  const std::span<const int64_t> others = other.ids.host();
  if (ids.data() == others.data() || std::ranges::equal(ids, others)) return {};
  const std::vector<IdAndRow> sorted = sorted_by_id(others);
  if (sorted.empty())
    fail("Two particles of a frame have the same id, so frames cannot be matched.");
  return mapped(ids, [&](int64_t id) {
    const auto found = std::ranges::lower_bound(sorted, id, {}, &IdAndRow::first);
    return found != sorted.end() && found->first == id ? found->second : no_row;
  });
}

}  // namespace corpuscle
