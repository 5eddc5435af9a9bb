// The rows of extended XYZ, as words.
#pragma once

#include <span>

#include "io/extxyz/header.hpp"

namespace corpuscle::io {

/// Reads the rows that follow a header. Places in a row are those of ExtxyzHeader::place_of().
class ExtxyzRows {
 public:
  ExtxyzRows(LineReader& lines, const ExtxyzHeader& header);

  /// Throws CutShort if there is none, and refuses one that does not suit the header.
  std::span<const std::string_view> next();

  std::string_view word(size_t place) const { return words_[place]; }
  double number(size_t place, std::string_view what) const {
    return lines_.number(words_[place], what);
  }
  int64_t integer(size_t place, std::string_view what) const {
    return lines_.integer(words_[place], what);
  }
  dvec3 three(size_t first, std::string_view what) const {
    return {number(first, what), number(first + 1, what), number(first + 2, what)};
  }

 private:
  LineReader& lines_;
  size_t width_ = 0;
  bool allows_more_;
  std::vector<std::string_view> words_;
};

/// Warns if there are several, and throws if it is cut short.
std::optional<Place> find_last_extxyz_frame(const InputFile& file, const Warn& warn);

}  // namespace corpuscle::io
