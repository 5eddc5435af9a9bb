// What C++20's ranges lack.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <ranges>
#include <vector>

namespace corpuscle {

/// The results of a function, or the values of a member, for each element of a range.
template <class Range, class Function>
auto mapped(const Range& range, const Function& function) {
  std::vector<std::remove_cvref_t<decltype(std::invoke(function, *std::begin(range)))>> results;
  results.reserve(std::size(range));
  for (const auto& each : range) results.push_back(std::invoke(function, each));
  return results;
}

/// The numbers from 0 up to, and without, `count`.
inline std::vector<uint32_t> indices_below(size_t count) {
  std::vector<uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

/// The first element whose `member` equals the value, or null.
template <class Range, class Wanted, class Member>
auto* find_by(Range&& range, Member member, const Wanted& value) {
  const auto found = std::ranges::find(range, value, member);
  return found == std::ranges::end(range) ? nullptr : &*found;
}

template <class Range, class Wanted, class Member = std::identity>
bool contains(const Range& range, const Wanted& value, Member member = {}) {
  return std::ranges::find(range, value, member) != std::ranges::end(range);
}

/// A map's value for a key, or null.
template <class Map, class Key>
auto* find_in(Map& map, const Key& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

}  // namespace corpuscle
