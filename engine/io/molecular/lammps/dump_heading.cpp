#include "io/molecular/lammps/dump_heading.hpp"

#include <cmath>

#include "base/strings.hpp"
#include "io/units.hpp"

namespace corpuscle::io {
namespace {

using Words = std::vector<std::string_view>;

/// A line that the file ends in may be only a part of itself.
std::string_view whole_line(LineReader& lines) {
  const auto line = lines.next_filled();
  if (!line || !lines.line_ended()) throw CutShort();
  return trim(*line);
}

/// `item` is the line before, in lower case.
Cell read_box(LineReader& lines, const std::string& item) {
  const bool is_general = item.find("abc") != std::string::npos;
  const bool is_tilted = item.find("xy") != std::string::npos;
  Words words;
  split_words(item, words);
  Cell box;
  for (int axis = 0;
       axis < 3 && words.size() > 3 && is_one_of(words.back().substr(0, 1), "p f s m"); ++axis)
    box.periodic[axis] = words[words.size() - 3 + axis] == "pp";
  glm::dvec4 rows[3] = {};
  for (glm::dvec4& row : rows) {
    split_words(whole_line(lines), words);
    if (words.size() != (is_general ? 4U : is_tilted ? 3U : 2U))
      lines.refuse(
          "this row of BOX BOUNDS has the wrong number of values. It needs 2, or 3 with xy xz yz, "
          "or 4 with abc origin.");
    for (size_t i = 0; i < words.size(); ++i) row[i] = lines.number(words[i], "a bound of the box");
  }
  if (is_general) {
    box.edges = {dvec3(rows[0]), dvec3(rows[1]), dvec3(rows[2])};
    box.corner = {rows[0].w, rows[1].w, rows[2].w};
    return box;
  }
  // The bounds are those of a box around the tilted one.
  const double xy = rows[0].z;
  const double xz = rows[1].z;
  const double yz = rows[2].z;
  box.corner = {rows[0].x - std::min(xy, 0.0) - std::min(xz, 0.0), rows[1].x - std::min(yz, 0.0),
                rows[2].x};
  box.edges = {dvec3(rows[0].y - rows[0].x - std::abs(xy) - std::abs(xz), 0, 0),
               dvec3(xy, rows[1].y - rows[1].x - std::abs(yz), 0),
               dvec3(xz, yz, rows[2].y - rows[2].x)};
  return box;
}

}  // namespace

std::optional<DumpHeading> read_dump_heading(LineReader& lines, bool is_first) {
  const Place start = lines.place();
  if (!lines.next_filled()) return std::nullopt;
  if (!lines.line_ended()) throw CutShort();
  lines.seek(start);
  DumpHeading heading;
  Words words;
  bool has_count = false;
  while (true) {
    const std::string line(whole_line(lines));
    split_words(line, words);
    const std::string item = lower_case(join({words.begin(), words.end()}, " "));
    if (item.starts_with("item: atoms") && has_count) {
      heading.columns.assign(words.begin() + 2, words.end());
      return heading;
    }
    if (item == "item: timestep") {
      heading.step = lines.integer(whole_line(lines), "the step");
    } else if (item == "item: time") {
      heading.time = lines.number(whole_line(lines), "the time");
    } else if (item == "item: units") {
      heading.units = lower_case(whole_line(lines));
      if (!LammpsUnits::of(heading.units))
        lines.refuse("{} is not a unit style of LAMMPS.", excerpt(heading.units));
    } else if (item == "item: number of atoms") {
      heading.atoms = lines.count(whole_line(lines), "atoms", is_first ? 4 : 0);
      has_count = true;
    } else if (item.starts_with("item: box bounds")) {
      heading.box = read_box(lines, item);
    } else {
      lines.refuse(
          "{} is not an ITEM line of a dump of atoms. Is the number of atoms before it right?",
          excerpt(line));
    }
  }
}

std::optional<DumpRows::PositionColumns> DumpRows::find_positions(
    std::initializer_list<std::string_view> forms) const {
  for (const std::string_view form : forms) {
    if (!heading_.has(text("x{}", form)) || !heading_.has(text("y{}", form))) continue;
    PositionColumns found{{}, form.starts_with('s')};
    for (int axis = 0; axis < 3; ++axis)
      found.axes[axis] = heading_.place_of(text("{}{}", "xyz"[axis], form));
    return found;
  }
  return std::nullopt;
}

DumpRows::DumpRows(LineReader& lines, const DumpHeading& heading)
    : lines_(lines),
      heading_(heading),
      wrapped_(find_positions({"", "s"})),
      unwrapped_(find_positions({"u", "su"})) {
  if (!wrapped_ && !unwrapped_)
    lines.refuse(
        "the dump has no positions. It needs the columns x y z, xs ys zs, xu yu zu or xsu ysu "
        "zsu.");
}

std::span<const std::string_view> DumpRows::next() {
  split_words(lines_.expect_filled(), words_);
  if (words_.size() != heading_.columns.size())
    lines_.refuse("the row has {} values, where ITEM: ATOMS names {}.", words_.size(),
                  heading_.columns.size());
  return words_;
}

dvec3 DumpRows::position(const PositionColumns& columns) const {
  const auto [x, y, z] = columns.axes;
  const dvec3 stored = lines_.position(words_[x], words_[y], z < words_.size() ? words_[z] : "0");
  return columns.is_scaled ? heading_.box.corner + heading_.box.edges * stored : stored;
}

bool DumpRows::implies_images() const {
  return wrapped_ && unwrapped_ && !heading_.has("ix") && glm::determinant(heading_.box.edges) != 0;
}

dvec3 DumpRows::implied_image() const {
  return glm::round(glm::inverse(heading_.box.edges) * (position(*unwrapped_) - position())) + 0.0;
}

}  // namespace corpuscle::io
