// Amber's restarts and trajectories as text: a title, and then rows of numbers that may touch.
#include <algorithm>

#include "base/strings.hpp"
#include "io/formats.hpp"

namespace corpuscle::io {
namespace {

using Words = std::vector<std::string_view>;

std::vector<vec3> triples(std::span<const double> values) {
  std::vector<vec3> result(values.size() / 3);
  for (size_t i = 0; i < result.size(); ++i)
    result[i] = {values[3 * i], values[3 * i + 1], values[3 * i + 2]};
  return result;
}

/// `box` has three lengths, and perhaps three angles that replace `angles`.
std::optional<Cell> cell_of(std::span<const double> box, dvec3 angles) {
  if (box.size() < 3) return std::nullopt;
  if (box.size() == 6) angles = {box[3], box[4], box[5]};
  return Cell::from_lengths({box[0], box[1], box[2]}, angles);
}

bool are_numbers(const Words& words) {
  return std::ranges::all_of(words, [](auto word) { return parse_number(word).has_value(); });
}

class Mdcrd final : public TextTrajectory {
 public:
  Mdcrd(const Opening& opening, const Topology& topology)
      : TextTrajectory(opening), values_(3 * topology.count), angles_(topology.cell_angles) {}

 private:
  static constexpr size_t values_a_row = 10;

  /// Passes over the lines that replica exchange puts before each frame.
  static bool next_row(LineReader& lines, Words& words) {
    std::optional<std::string_view> line;
    do {
      line = lines.next_filled();
      if (!line) return false;
      split_decimals(*line, 3, words);
    } while (is_one_of(words[0], "REMD HREMD RXSGLD"));
    const std::string_view last = words.back();
    if (!lines.line_ended() && last.size() - std::min(last.find('.'), last.size()) < 4)
      throw CutShort();
    return true;
  }

  /// Gives the numbers of a frame to `take`, or false if there is none.
  template <class Take>
  bool read_rows(LineReader& lines, bool is_first, Take take) const {
    Words words;
    if (is_first) {  // a title may be blank
      LineReader ahead = lines;
      split_decimals(ahead.next_filled().value_or(""), 3, words);
      if (words.size() < 3 || !are_numbers(words)) lines.next_filled();
    }
    for (size_t done = 0; done < values_ + box_values_; done += words.size()) {
      if (!next_row(lines, words)) {
        if (done == 0) return false;
        throw CutShort();
      }
      const size_t expected = done < values_ ? std::min(values_a_row, values_ - done) : box_values_;
      if (words.size() < expected && !lines.line_ended()) throw CutShort();
      if (words.size() != expected) {
        lines.refuse(
            "the row has {} numbers, where a frame of {} atoms has {}. Use the topology "
            "that it was written with.",
            words.size(), values_ / 3, expected);
      }
      for (const std::string_view word : words) take(word);
    }
    return true;
  }

  bool skip_frame(LineReader& lines) override {
    const bool is_first = !has_first_;
    if (!read_rows(lines, is_first, [](std::string_view) {})) return false;
    has_first_ = true;
    // Nothing says whether there is a box, except that its row is not that of a frame's start.
    if (!is_first) return true;
    LineReader ahead = lines;
    Words words;
    split_decimals(ahead.next_filled().value_or(""), 3, words);
    if ((words.size() == 3 || words.size() == 6) && words.size() < values_ && are_numbers(words)) {
      box_values_ = words.size();
      lines.next_filled();
    }
    return true;
  }

  Frame decode(Place place, size_t index) const override {
    LineReader lines(file(), place);
    std::vector<double> values;
    const auto take = [&](std::string_view word) {
      values.push_back(lines.number(word, "a coordinate"));
    };
    if (!read_rows(lines, index == 0, take)) throw CutShort();
    return {.step = static_cast<int64_t>(index),
            .cell = cell_of(std::span(values).subspan(values_), angles_),
            .positions = Array(triples(std::span(values).first(values_)))};
  }

  size_t values_;
  dvec3 angles_;
  size_t box_values_ = 0;
  bool has_first_ = false;
};

}  // namespace

std::unique_ptr<Trajectory> open_mdcrd(const Opening& opening) {
  if (!opening.topology || opening.topology->count == 0)
    fail("{}: this format does not state the number of atoms. Name its topology before it.",
         opening.file->name());
  return std::make_unique<Mdcrd>(opening, *opening.topology);
}

std::unique_ptr<Trajectory> open_amber_restart(const Opening& opening) {
  constexpr double time_units_a_picosecond = 20.455;
  LineReader lines(*opening.file);
  Words words;
  const auto is_count = [&](LineReader& from) {
    split_words(from.next_filled().value_or(""), words);
    return !words.empty() && words.size() <= 3 && parse_integer(words[0]) && are_numbers(words);
  };
  LineReader ahead = lines;
  ahead.next_filled();
  if (is_count(ahead)) lines.next_filled();  // the title, which may be blank
  if (!is_count(lines)) lines.refuse("the number of atoms should be here, as in an Amber restart.");
  const size_t count = 3 * lines.count(words[0], "atoms", 6);
  Frame frame;
  if (words.size() > 1) frame.time = lines.number(words[1], "the time");

  std::vector<double> values;
  while (const auto line = lines.next_filled()) {
    split_decimals(*line, 7, words);
    for (const std::string_view word : words) values.push_back(lines.number(word, "a coordinate"));
  }
  // Two atoms' velocities are as many numbers as a box, but are not like its angles.
  const bool has_velocities =
      values.size() >= 2 * count && (count != 6 || values.size() > 12 || values.back() < 30);
  const size_t box = has_velocities ? 2 * count : count;
  if (count == 0 ||
      (values.size() != box && values.size() != box + 3 && values.size() != box + 6)) {
    fail(
        "{}: its {} numbers do not match the positions of {} atoms, with or without velocities and "
        "a box.",
        opening.file->name(), values.size(), count / 3);
  }
  frame.positions = Array(triples(std::span(values).first(count)));
  frame.cell = cell_of(std::span(values).subspan(box), dvec3(90));
  std::vector<float> velocities;
  for (size_t i = count; i < box; ++i) velocities.push_back(time_units_a_picosecond * values[i]);
  if (has_velocities) frame.columns["velo"] = number_column(std::move(velocities), 3);
  return single_frame(opening, std::move(frame));
}

}  // namespace corpuscle::io
