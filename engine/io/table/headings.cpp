#include <algorithm>
#include <cstring>

#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "data/states/body_units.hpp"
#include "io/table/layout.hpp"

namespace corpuscle::io::table {
namespace {

std::string key_of(std::string_view name) {
  std::string key = lower_case(name);
  std::erase_if(key, [](char c) { return !is_letter(c) && !is_digit(c); });
  return key;
}

/// The unit as parse_unit() spells it, or empty if the text is not a known unit.
std::string known_unit(std::string_view written) {
  std::string unit(written);
  const auto is_not_ascii = [](char c) { return static_cast<unsigned char>(c) > 127; };
  const bool is_micrometre =
      unit.size() <= 3 && lower_case(unit).ends_with('m') && is_not_ascii(unit[0]);
  if (is_micrometre ||
      is_one_of(lower_case(unit), "um nm mm px pixel pixels micron microns deg degrees rad") ||
      parse_unit(Quantity::length, unit) || parse_unit(Quantity::mass, unit) ||
      parse_unit(Quantity::speed, unit))
    return unit;
  std::ranges::replace(unit, '_', '/');
  if (same_ignoring_case(unit, "kms")) unit = "km/s";
  return parse_unit(Quantity::speed, unit) ? unit : "";
}

template <class Matches>
std::optional<size_t> find_one(const Headings& headings, Matches matches) {
  std::vector<size_t> found;
  for (size_t i = 0; i < headings.size(); ++i) {
    if (matches(headings[i])) found.push_back(i);
  }
  if (found.size() == 2 && headings[found[0]].name != headings[found[1]].name) {
    // Beside x and y, z is a position and Z is something else.
    const bool has_small_x = contains(headings, "x", &Heading::name);
    for (const size_t i : found) {
      if (has_small_x && headings[i].name == headings[i].key) return i;
    }
  }
  if (found.size() > 1) {
    throw AmbiguousHeadings(text("two columns, {} and {}, mean the same. Rename or remove one.",
                                 excerpt(headings[found[0]].title),
                                 excerpt(headings[found[1]].title)));
  }
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

/// Each form has a star where the axis stands. The first form that has x and y is taken.
Axes find_axes(const Headings& headings, std::string_view forms) {
  const std::vector<std::string> all = split(forms, ' ');
  const auto find = [&](std::string form, char axis) {
    std::ranges::replace(form, '*', axis);
    return find_column(headings, form);
  };
  Axes axes;
  for (const std::string& form : all) {
    if (axes[0] && axes[1]) break;
    if (find(form, 'x') && find(form, 'y'))
      axes = {find(form, 'x'), find(form, 'y'), find(form, 'z')};
  }
  for (size_t axis = 0; axis < 3; ++axis) {
    for (const std::string& form : all) {
      if (!axes[axis]) axes[axis] = find(form, "xyz"[axis]);
    }
  }
  return axes;
}

/// scikit-image and napari number the axes of an array from 0, so x is the last. MATLAB numbers x,
/// y and z from 1.
Axes find_numbered_axes(const Headings& headings) {
  for (const char* stem : {"centroid", "weightedcentroid", "centroidweighted", "axis"}) {
    const auto find = [&](int number) { return find_column(headings, text("{}{}", stem, number)); };
    if (find(0) && find(1))
      return find(2) ? Axes{find(2), find(1), find(0)} : Axes{find(1), find(0)};
    if (find(1) && find(2)) return {find(1), find(2), find(3)};
  }
  return {};
}

}  // namespace

Heading::Heading(std::string_view written) : title(written) {
  constexpr size_t longest_title = 200;
  std::string plain = title.substr(0, longest_title);
  for (const auto& [wide, narrow] : {std::pair("（", "("), {"）", ")"}, {"［", "["}, {"］", "]"}}) {
    for (size_t at = 0; (at = plain.find(wide, at)) != std::string::npos;)
      plain.replace(at, std::strlen(wide), narrow);
  }
  const size_t bracket = plain.find_first_of("[(/");
  name = trim(std::string_view(plain).substr(0, bracket));
  long_key = key_of(name);
  if (bracket != std::string::npos) {
    unit = trim(plain.substr(bracket + 1, plain.find_last_of("])") - bracket - 1));
    std::erase_if(unit, [](char c) { return c == '(' || c == '['; });
  }
  // In "vx km/s", the slash is the unit's own.
  const bool may_end_in_unit =
      plain.size() <= 64 && (bracket == std::string::npos || plain[bracket] == '/');
  for (size_t cut = plain.find_first_of("_ "); may_end_in_unit && cut < bracket;
       cut = plain.find_first_of("_ ", cut + 1)) {
    const std::string ending = known_unit(plain.substr(cut + 1));
    if (cut == 0 || ending.empty()) continue;
    unit = ending;
    name = plain.substr(0, cut);
    break;
  }
  key = key_of(name);
}

std::optional<size_t> find_column(const Headings& headings, std::string_view keys) {
  for (const std::string& key : split(keys, ' ')) {
    if (const auto found =
            find_one(headings, [&](const Heading& each) { return each.long_key == key; }))
      return found;
    if (const auto found = find_one(headings, [&](const Heading& each) { return each.key == key; }))
      return found;
  }
  return std::nullopt;
}

Axes find_positions(const Headings& headings) {
  // XM is ImageJ's centre of mass, and the two with "center" in the middle are CellProfiler's.
  Axes axes = find_axes(
      headings,
      "* pos* position* *pos *position r* centroid* *centroid centre* center* *centre *center "
      "locationcenter* areashapecenter* coord* *coord coordinate* *coordinate coordinates* *m");
  if (!axes[0] || !axes[1]) axes = find_numbered_axes(headings);
  // CellProfiler's tables of several objects put the object's name first.
  for (size_t axis = 0;
       axis < 3 &&
       (axis == 0 ? !axes[0] : !axes[axis] && headings[*axes[0]].key.ends_with("locationcenterx"));
       ++axis) {
    const std::string ending = text("locationcenter{}", "xyz"[axis]);
    axes[axis] =
        find_one(headings, [&](const Heading& each) { return each.key.ends_with(ending); });
    if (!axes[axis]) break;
  }
  return axes[0] && axes[1] ? axes : Axes();
}

Axes find_velocities(const Headings& headings) {
  const Axes axes = find_axes(headings, "v* vel* velo* velocity* *dot *vel *velocity");
  if (axes != Axes()) return axes;
  const Axes galactic{find_column(headings, "u"), find_column(headings, "v"),
                      find_column(headings, "w")};
  return galactic[0] && galactic[1] && galactic[2] ? galactic : Axes();
}

bool is_unit(std::string_view cell) {
  if (cell.starts_with('(') || cell.starts_with('[')) return !parse_number(Heading(cell).unit);
  return !cell.empty() && !known_unit(cell).empty();
}

}  // namespace corpuscle::io::table
