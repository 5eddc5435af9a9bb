#include <algorithm>

#include "base/strings.hpp"
#include "io/extxyz/extxyz.hpp"

namespace corpuscle::io {
namespace {

/// Splits a row at white space, except within double quotes, which it removes.
void split_row(std::string_view line, std::vector<std::string_view>& words) {
  split_words(line, words);
  if (line.find('"') == std::string_view::npos) return;
  words.clear();
  for (line = trim(line); !line.empty();) {
    const bool quoted = line[0] == '"';
    const size_t end =
        std::min(quoted ? line.find('"', 1) : line.find_first_of(" \t"), line.size());
    words.push_back(quoted ? line.substr(1, end - 1) : line.substr(0, end));
    line = trim(line.substr(std::min(end + 1, line.size())));
  }
}

}  // namespace

ExtxyzRows::ExtxyzRows(LineReader& lines, const ExtxyzHeader& header)
    : lines_(lines), allows_more_(!header.declared) {
  for (const ExtxyzHeader::Property& property : header.properties) width_ += property.width;
}

std::span<const std::string_view> ExtxyzRows::next() {
  const std::string_view line = lines_.expect_filled();
  split_row(line, words_);
  if (words_.size() < width_ || (words_.size() > width_ && !allows_more_)) {
    const bool other_separator = line.find_first_of(",;") != std::string_view::npos;
    lines_.refuse("the row has {} values, where {} are expected.{}", words_.size(), width_,
                  other_separator ? " Separate them with spaces or tabs." : "");
  }
  return words_;
}

std::optional<Place> find_last_extxyz_frame(const InputFile& file, const Warn& warn) {
  return find_last_frame(file, warn, [](LineReader& lines, bool is_first) {
    const std::optional<size_t> count = read_extxyz_count(lines, is_first);
    if (count) read_extxyz_header(lines);
    return count;
  });
}

}  // namespace corpuscle::io
