#pragma once

#include <algorithm>

#include "base/strings.hpp"
#include "io/stream/line_reader.hpp"
#include "io/units.hpp"

namespace corpuscle::io {

/// The lines of a LAMMPS data file as words, for the reader that simulates and the one that shows.
class LammpsLines {
 protected:
  static constexpr std::string_view other_counts =
      "angles dihedrals impropers ellipsoids lines triangles bodies crossterms";

  explicit LammpsLines(const InputFile& file) : name_(file.name()), lines_(file) {}

  /// Reads the title, which may be blank or left out, and gives the unit style that it states, if
  /// any.
  std::string read_unit_style() {
    LineReader ahead = lines_;
    std::string title = lower_case(trim(ahead.next_filled().value_or("")));
    if (!title.ends_with(" atoms") || !parse_integer(title.substr(0, title.size() - 6)))
      lines_.next_filled();
    std::ranges::replace_if(title, [](char c) { return !is_letter(c); }, ' ');
    std::vector<std::string_view> words;
    split_words(title, words);
    const auto units =
        std::ranges::adjacent_find(words, [](std::string_view word, std::string_view style) {
          return word == "units" && LammpsUnits::of(style);
        });
    return units == words.end() ? "" : std::string(units[1]);
  }

  /// The next line that has more than a comment.
  bool next() {
    while (const auto line = lines_.next()) {
      const size_t hash = std::min(line->find('#'), line->size());
      split_words(line->substr(0, hash), words_);
      comment_ = trim(line->substr(std::min(hash + 1, line->size())));
      if (!words_.empty()) return true;
    }
    return false;
  }

  void next_row(size_t fewest, size_t most) {
    if (!next())
      fail("{}: it ends within a section, with fewer rows than its header counts.", name_);
    if (!parse_number(words_[0]) && !parse_number(words_.back()))
      lines_.refuse(
          "a section starts here, but the one before has fewer rows than the header counts.");
    if (words_.size() < fewest || words_.size() > most)
      lines_.refuse("the row has {} values, where its section's style has {}.", words_.size(),
                    fewest);
  }

  std::string words_from(size_t first) const {
    return lower_case(join({words_.begin() + std::min(first, words_.size()), words_.end()}, " "));
  }

  /// For a line of the header that is passed over. `name` is what follows its number.
  void expect_other_count(const std::string& name) const {
    if (!is_one_of(name, other_counts) && !name.ends_with(" types") && !name.starts_with("extra "))
      lines_.refuse("{} is not a known line in the header of a LAMMPS data file.",
                    excerpt(words_from(0)));
  }

  std::string commented_style() const {
    return lower_case(comment_.substr(0, comment_.find_first_of(" \t")));
  }

  dvec3 three(size_t first, std::string_view what) const {
    return {lines_.number(words_[first], what), lines_.number(words_[first + 1], what),
            lines_.number(words_[first + 2], what)};
  }

  std::string name_;
  LineReader lines_;
  std::vector<std::string_view> words_;
  std::string comment_;
  size_t atoms_ = 0;
  size_t bonds_ = 0;
};

}  // namespace corpuscle::io
