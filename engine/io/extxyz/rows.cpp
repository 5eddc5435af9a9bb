#include "io/extxyz/rows.hpp"

#include <algorithm>

#include "base/strings.hpp"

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
  const auto line = lines_.next_filled();
  if (!line) throw CutShort();
  split_row(*line, words_);
  if (words_.size() < width_ || (words_.size() > width_ && !allows_more_)) {
    const bool other_separator = line->find_first_of(",;") != std::string_view::npos;
    lines_.refuse("the row has {} values, where {} are expected.{}", words_.size(), width_,
                  other_separator ? " Separate them with spaces or tabs." : "");
  }
  return words_;
}

std::optional<Place> find_last_extxyz_frame(const InputFile& file, const Warn& warn) {
  LineReader lines(file);
  Place last;
  size_t frames = 0;
  try {
    for (Place start = lines.place(); const auto count = read_extxyz_count(lines, frames == 0);
         start = lines.place()) {
      read_extxyz_header(lines);
      lines.skip_frame(*count);
      last = start;
      ++frames;
    }
  } catch (const CutShort&) {
    fail("{}: it is truncated in frame {}.", file.name(), frames);
  }
  if (frames == 0) return std::nullopt;
  if (frames > 1) warn(text("{}: the last of its {} frames is taken.", file.name(), frames));
  return last;
}

}  // namespace corpuscle::io
