#include "io/volume/map_files.hpp"

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"

namespace corpuscle::io {

namespace {

/// Takes a number from the front of a word, as Fortran writes them: a negative one may touch the
/// one before, and an exponent of three digits may have lost its letter, as in 0.41250-103.
double take_fortran_number(const LineReader& lines, std::string_view& word) {
  const auto digits_end = [&](size_t from) {
    return std::min(word.find_first_not_of("0123456789", from), word.size());
  };
  const auto holds = [&](size_t place, std::string_view any) {
    return place < word.size() && any.find(word[place]) != std::string_view::npos;
  };
  const size_t point = digits_end(holds(0, "+-") ? 1 : 0);
  const size_t mantissa_end = holds(point, ".") ? digits_end(point + 1) : point;
  const size_t exponent = mantissa_end + (holds(mantissa_end, "EeDd") ? 1 : 0);
  size_t end = digits_end(exponent + (holds(exponent, "+-") ? 1 : 0));
  const bool has_letter = exponent > mantissa_end;
  if (!has_letter && (end != exponent + 4 || holds(end, "."))) end = mantissa_end;
  const auto mantissa = parse_number(word.substr(0, mantissa_end));
  const auto power = end > mantissa_end ? parse_integer(word.substr(exponent, end - exponent)) : 0;
  if (!mantissa || !power || (!has_letter && point == mantissa_end) ||
      (end < word.size() && !holds(end, "+-")))
    return lines.number(std::exchange(word, {}), "a voxel's value");
  word.remove_prefix(end);
  return *mantissa * std::pow(10.0, static_cast<double>(*power));
}

}  // namespace

void write_map(OutputFile& file, const Grid& map, std::string_view title) {
  const std::string name = lower_case(file.path());
  if (name.ends_with(".dx")) return write_dx(file, map, title);
  if (name.ends_with(".mrc")) return write_mrc(file, map, title);
  if (name.ends_with(".cube")) return write_cube(file, map, title);
  fail("{}: a map's name must end in .{}.", file.path(), join(split(map_extensions, ' '), " or ."));
}

ivec3 checked_counts(const InputFile& file, dvec3 counts, uint64_t bytes, size_t bytes_each) {
  const double voxels = counts.x * counts.y * counts.z;
  if (glm::clamp(counts, 1.0, double{max_voxels_a_side}) != counts || voxels > max_voxels) {
    fail(
        "{}: it has {} x {} x {} voxels. A map may have 1 to {} a side, and at most {} voxels in "
        "all.",
        file.name(), counts.x, counts.y, counts.z, with_commas(max_voxels_a_side),
        with_commas(max_voxels));
  }
  if (voxels * static_cast<double>(bytes_each) > static_cast<double>(bytes)) {
    fail("{}: the file ends before the last of its {} x {} x {} voxels.", file.name(), counts.x,
         counts.y, counts.z);
  }
  return counts;
}

Grid arranged(const InputFile& file, Lattice lattice, ivec3 order,
              const std::vector<float>& values) {
  const double volume = lattice.voxel_volume();
  if (!std::isnormal(volume) || !std::isfinite(glm::length(lattice.origin))) {
    fail("{}: its voxels have no size, or its origin is not finite.", file.name());
  }
  if (volume < 0) {
    lattice.origin = lattice.position({lattice.counts.x - 1, 0, 0});
    lattice.steps[0] *= -1;
  }
  std::vector<float> sorted(values.size());
  auto value = values.begin();
  ivec3 voxel(0);
  for (voxel[order.z] = 0; voxel[order.z] < lattice.counts[order.z]; ++voxel[order.z]) {
    for (voxel[order.y] = 0; voxel[order.y] < lattice.counts[order.y]; ++voxel[order.y]) {
      for (voxel[order.x] = 0; voxel[order.x] < lattice.counts[order.x]; ++voxel[order.x]) {
        if (!std::isfinite(*value)) {
          fail("{}: value {} is not a finite number.", file.name(), value - values.begin() + 1);
        }
        const int x = volume < 0 ? lattice.counts.x - 1 - voxel.x : voxel.x;
        sorted[lattice.index({x, voxel.y, voxel.z})] = *value++;
      }
    }
  }
  return {lattice, Array(std::move(sorted))};
}

std::vector<float> read_values(LineReader& lines, size_t count) {
  std::vector<float> values;
  values.reserve(count);
  std::vector<std::string_view> words;
  while (values.size() < count) {
    const auto line = lines.next_filled();
    if (!line)
      lines.refuse("the values end after {} of the {} that the map needs.", values.size(), count);
    split_words(line->substr(0, line->find('#')), words);
    for (std::string_view word : words) {
      if (const auto value = parse_number(word)) {
        values.push_back(static_cast<float>(*value));
        continue;
      }
      while (!word.empty()) values.push_back(static_cast<float>(take_fortran_number(lines, word)));
    }
  }
  if (values.size() > count) lines.refuse("there are more values than the map's {} voxels.", count);
  return values;
}

void write_values(OutputFile& file, const Grid& map, int in_a_line, bool by_rows) {
  const Lattice& lattice = map.lattice;
  const std::span<const float> values = map.values.host();
  int in_this_line = 0;
  for (int x = 0; x < lattice.counts.x; ++x) {
    std::string lines;
    for (int y = 0; y < lattice.counts.y; ++y) {
      for (int z = 0; z < lattice.counts.z; ++z) {
        const float value = values[lattice.index({x, y, z})];
        lines +=
            by_rows ? text(" {:12.5E}", value) : text("{}{}", in_this_line > 0 ? " " : "", value);
        if (++in_this_line == in_a_line || (by_rows && z + 1 == lattice.counts.z)) {
          lines += '\n';
          in_this_line = 0;
        }
      }
    }
    file.write(lines);
  }
  if (in_this_line > 0) file.write("\n");
}

}  // namespace corpuscle::io
