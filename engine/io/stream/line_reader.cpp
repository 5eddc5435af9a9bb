#include "io/stream/line_reader.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "data/topology.hpp"

namespace corpuscle::io {

LineReader::LineReader(const InputFile& file, BeforeBinary /*mode*/)
    : file_(file), buffer_offset_(0), line_(0) {
  pass_byte_order_mark();
}

void LineReader::pass_byte_order_mark() {
  refill();
  if (buffer_.starts_with("\xEF\xBB\xBF")) at_ = 3;
}

LineReader::LineReader(const InputFile& file, Place start)
    : file_(file), buffer_offset_(start.offset), line_(start.line) {
  if (start.offset > 0) return;
  pass_byte_order_mark();
  if (buffer_.substr(0, 256).find('\0') != std::string::npos) {
    if (file.read(257, 5) == "ustar")
      fail("{}: this is a tar archive. Unpack it first.", file.name());
    fail("{}: this is not plain text. If it was saved as UTF-16, save it as UTF-8.", file.name());
  }
}

std::string_view LineReader::expect_filled() & {
  if (const auto line = next_filled()) return *line;
  throw CutShort();
}

void LineReader::seek(Place place) {
  if (place.offset == buffer_offset_ + at_) return;
  buffer_.clear();
  buffer_offset_ = place.offset;
  line_ = place.line;
  at_ = 0;
}

bool LineReader::refill() {
  buffer_.erase(0, at_);
  buffer_offset_ += at_;
  at_ = 0;
  const size_t kept = buffer_.size();
  buffer_.resize(kept + (1 << 16));
  const size_t added = file_.read(buffer_offset_ + kept, std::span(buffer_).subspan(kept));
  buffer_.resize(kept + added);
  return added > 0;
}

std::optional<std::string_view> LineReader::next() & {
  size_t length = 0;
  do {
    const std::string_view rest = std::string_view(buffer_).substr(at_);
    const std::string_view to_feed = rest.substr(0, rest.find('\n', length));
    length = std::min(to_feed.find('\r', length), to_feed.size());
    if (length > longest_line) {
      ++line_;
      refuse("the line is longer than the limit of {} characters.", with_commas(longest_line));
    }
  } while (at_ + length + 1 >= buffer_.size() && refill());  // CR needs the character after it
  if (at_ == buffer_.size()) return std::nullopt;

  const std::string_view rest = std::string_view(buffer_).substr(at_);
  line_ended_ = length < rest.size();
  at_ += length + (rest.substr(length).starts_with("\r\n") ? 2 : line_ended_ ? 1 : 0);
  ++line_;
  return rest.substr(0, length);
}

std::optional<std::string_view> LineReader::next_filled() & {
  auto line = next();
  while (line && trim(*line).empty()) line = next();
  return line;
}

void LineReader::skip_frame(size_t lines) {
  std::vector<std::string_view> words;
  for (size_t i = 0; i < lines; ++i) {
    const auto line = next_filled();
    if (!line) throw CutShort();
    if (i + 1 < lines) continue;
    split_words(*line, words);
    const size_t point = std::min(words.back().find('.'), words.back().size());
    const std::pair shape(words.size(), words.back().size() - point);
    if (!line_ended_ && shape < last_values_and_decimals_) throw CutShort();
    last_values_and_decimals_ = shape;
  }
}

double LineReader::number(std::string_view word, std::string_view what) const {
  if (const auto value = parse_number(word)) return *value;
  if (trim(word).empty()) refuse("{} is missing.", what);
  std::string fortran(word);  // 1.0D+00
  std::ranges::replace_if(fortran, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  if (const auto value = parse_number(fortran)) return *value;
  const bool has_comma = word.find(',') != std::string_view::npos;
  refuse("{} is {}, which is not a finite number.{}", what, excerpt(word),
         has_comma ? " Write decimals with a point." : "");
}

int64_t LineReader::integer(std::string_view word, std::string_view what) const {
  if (const auto value = parse_integer(word)) return *value;
  refuse("{} should be here, but {} is not a whole number.", what, excerpt(word));
}

size_t LineReader::count(std::string_view word, std::string_view items, size_t bytes_each) const {
  const int64_t value = integer(word, text("the number of {}", items));
  if (value < 0 || (bytes_each > 0 && static_cast<uint64_t>(value) > bytes_left() / bytes_each)) {
    refuse("it promises {} {}, which the {} bytes that follow cannot hold.", value, items,
           with_commas(bytes_left()));
  }
  if (std::cmp_greater(value, max_particles)) {
    refuse("{} {} are more than the limit of {}.", value, items, with_commas(max_particles));
  }
  return value;
}

std::optional<Place> find_last_frame(
    const InputFile& file, const Warn& warn,
    const std::function<std::optional<size_t>(LineReader&, bool)>& count_rows) {
  LineReader lines(file);
  std::optional<Place> last;
  size_t frames = 0;
  try {
    for (Place start = lines.place(); const auto rows = count_rows(lines, frames == 0); ++frames) {
      lines.skip_frame(*rows);
      last = std::exchange(start, lines.place());
    }
  } catch (const CutShort&) {
    fail("{}: it is truncated in frame {}.", file.name(), frames);
  }
  if (frames > 1) warn(text("{}: the last of its {} frames is taken.", file.name(), frames));
  return last;
}

std::string_view columns(std::string_view line, size_t first, size_t count) {
  return first < line.size() ? trim(line.substr(first, count)) : std::string_view();
}

void split_decimals(std::string_view line, size_t decimals, std::vector<std::string_view>& words) {
  words.clear();
  for (line = trim(line); !line.empty(); line = trim(line.substr(words.back().size()))) {
    // No number is longer, so a line without spaces is not searched to its end again and again.
    const std::string_view near = line.substr(0, 64);
    const std::string_view word = near.substr(0, near.find_first_of(" \t"));
    const size_t point = word.find('.');
    words.push_back(word.rfind('.') == point ? word : word.substr(0, point + 1 + decimals));
  }
}

std::optional<std::pair<int32_t, std::string_view>> parse_resid(std::string_view word) {
  const size_t digits = word.size() - (word.size() > 1 && is_letter(word.back()) ? 1 : 0);
  const auto number = parse_integer(word.substr(0, digits));
  if (!number || !std::in_range<int32_t>(*number)) return std::nullopt;
  return std::pair(static_cast<int32_t>(*number), word.substr(digits));
}

}  // namespace corpuscle::io
