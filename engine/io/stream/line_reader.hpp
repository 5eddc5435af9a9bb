#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/vector.hpp"
#include "io/stream/input_file.hpp"

namespace corpuscle::io {

/// A place in a file. `line` counts the lines before it, in a text file.
struct Place {
  uint64_t offset = 0;
  uint64_t line = 0;
};

/// Reads a text file line by line from any place. Lines may end in LF, CRLF or CR, and a byte-order
/// mark is passed over. A line is valid until the next is read, and only while the reader lives.
class LineReader {
 public:
  static constexpr size_t longest_line = 1 << 20;

  explicit LineReader(const InputFile& file, Place start = {});
  /// For a file whose lines may be followed by binary data.
  struct BeforeBinary {};
  LineReader(const InputFile& file, BeforeBinary /*mode*/);

  std::optional<std::string_view> next() &;
  /// Passes over blank lines.
  std::optional<std::string_view> next_filled() &;
  /// As next_filled(), but throws CutShort at the end of the file.
  std::string_view expect_filled() &;
  void seek(Place place);
  /// Where the next line starts.
  Place place() const { return {buffer_offset_ + at_, line_}; }
  uint64_t bytes_left() const { return file_.size() - std::min(file_.size(), place().offset); }
  /// Passes over the filled lines that end a frame. Throws CutShort if the file ends first, or
  /// within the last of them, as shows from its having fewer values or decimals than the line that
  /// ended the frame before.
  void skip_frame(size_t lines);
  /// Whether the latest line had a line end. One that is still being written has none.
  bool line_ended() const { return line_ended_; }

  /// Throws, naming the file and the latest line.
  template <class... Args>
  [[noreturn]] void refuse(std::format_string<const Args&...> pattern,
                           const Args&... arguments) const {
    fail("{}, line {}: {}", file_.name(), line_, text(pattern, arguments...));
  }
  /// A finite number, or an error that says `what` it should have been.
  double number(std::string_view word, std::string_view what) const;
  int64_t integer(std::string_view word, std::string_view what) const;
  dvec3 position(std::string_view x, std::string_view y, std::string_view z) const {
    return {number(x, "x"), number(y, "y"), number(z, "z")};
  }
  /// A count of items that each take at least `bytes_each` of what is left of the file.
  size_t count(std::string_view word, std::string_view items, size_t bytes_each) const;

 private:
  bool refill();
  void pass_byte_order_mark();

  const InputFile& file_;
  std::string buffer_;
  uint64_t buffer_offset_;
  uint64_t line_;
  size_t at_ = 0;
  bool line_ended_ = true;
  std::pair<size_t, size_t> last_values_and_decimals_;
};

/// Where the last frame starts. `count_rows` reads the lines before a frame's rows, or gives
/// nothing at the end. Warns of several frames, and throws if the last is cut short.
std::optional<Place> find_last_frame(
    const InputFile& file, const Warn& warn,
    const std::function<std::optional<size_t>(LineReader&, bool is_first)>& count_rows);

/// The trimmed text in some columns of a line, counted from 0. The line may be shorter.
std::string_view columns(std::string_view line, size_t first, size_t count);
/// As split_words, and also where Fortran has let numbers of so many decimals touch.
void split_decimals(std::string_view line, size_t decimals, std::vector<std::string_view>& words);
/// "27B" as its number and its insertion code, or nothing if it is not like that.
std::optional<std::pair<int32_t, std::string_view>> parse_resid(std::string_view word);

}  // namespace corpuscle::io
