// Gaussian cube files. Lengths are in bohrs, or in ångströms where the counts are negative.
#include <cmath>

#include "base/strings.hpp"
#include "io/units.hpp"
#include "io/volume/map_files.hpp"

namespace corpuscle::io {
namespace {

struct HeaderLine {
  int64_t count;
  dvec3 vector;
};

/// A whole number and three more, which is how the header starts.
bool starts_header(std::string_view line) {
  std::vector<std::string_view> words;
  split_words(line, words);
  return words.size() >= 4 && parse_integer(words[0]) && parse_number(words[1]);
}

}  // namespace

Grid read_cube(const InputFile& file, const Warn& /*warn*/) {
  LineReader lines(file);
  std::vector<std::string_view> words;
  const auto next_words = [&](size_t fewest) {
    const auto line = lines.next_filled();
    split_words(line.value_or(""), words);
    if (words.size() < fewest) lines.refuse("a cube file's header needs {} numbers here.", fewest);
  };
  const auto header_line = [&](std::string_view what) -> HeaderLine {
    next_words(4);
    return {
        lines.integer(words[0], what),
        {lines.number(words[1], "x"), lines.number(words[2], "y"), lines.number(words[3], "z")}};
  };
  // Two lines of comment, and any more that were added above them.
  lines.next();
  lines.next();
  for (LineReader ahead = lines; !starts_header(ahead.next().value_or("0 0 0 0"));) lines.next();

  const auto [atoms, origin] = header_line("the number of atoms");
  if (words.size() > 4 && words[4] != "1") lines.refuse("a map must have one value per voxel.");
  Lattice lattice;
  dvec3 counts;
  double unit = angstroms_per_bohr;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [count, step] = header_line("the number of voxels");
    if (axis == 0 && count < 0) unit = 1;
    counts[axis] = std::abs(static_cast<double>(count));
    lattice.steps[axis] = step * unit;
  }
  lattice.origin = origin * unit;
  lattice.counts = checked_counts(file, counts, lines.bytes_left() + 1, 2);
  for (int64_t left = atoms; left != 0; left += atoms < 0 ? 1 : -1) next_words(5);
  if (atoms < 0) {
    next_words(2);
    if (words[0] != "1")
      lines.refuse("it holds {} orbitals, but only a file with one orbital can be read.",
                   excerpt(words[0]));
  }
  const std::vector<float> values = read_values(lines, lattice.size());
  if (lines.next_filled())
    lines.refuse("there are more values than the map's {} voxels.", lattice.size());
  return arranged(file, lattice, {2, 1, 0}, values);
}

void write_cube(OutputFile& file, const Grid& map, std::string_view title) {
  const auto line = [&](int count, dvec3 vector) {
    const dvec3 v = vector / angstroms_per_bohr;
    file.write(text("{:5} {:11.6f} {:11.6f} {:11.6f}\n", count, v.x, v.y, v.z));
  };
  file.write(text("{}\nOUTER LOOP: X, MIDDLE LOOP: Y, INNER LOOP: Z\n", title));
  // Some readers refuse a cube without atoms, so it gets one of no element.
  line(1, map.lattice.origin);
  for (int axis = 0; axis < 3; ++axis) line(map.lattice.counts[axis], map.lattice.steps[axis]);
  const dvec3 atom = map.lattice.origin / angstroms_per_bohr;
  file.write(text("{:5} {:11.6f} {:11.6f} {:11.6f} {:11.6f}\n", 0, 0.0, atom.x, atom.y, atom.z));
  write_values(file, map, 6, true);
}

}  // namespace corpuscle::io
